"""Divided and tagged texts, word lists, culling, typing and frequency tables."""

import sys
from dataclasses import replace

import invented
import numpy as np
import pytest

import stylo_core as stylo
from stylo_core.corpus.annotations import Annotations
from stylo_core.corpus.sampling import sampled
from stylo_core.corpus.words import divided_like, word_counts
from stylo_core.features import tagging
from stylo_core.features.families import extractors
from stylo_core.features.frequencies import frequencies_of, work_counts
from stylo_core.features.layers import Layering
from stylo_core.features.segments import cut, whole
from stylo_core.features.vocabulary import Vocabulary
from stylo_core.features.word_options import pronouns_of
from stylo_core.io.frequencies import Frequencies
from stylo_core.io.pack import read_pack
from stylo_core.io.table_source import corpus_of_table
from stylo_core.text.language import stop_list
from stylo_core.text.tokens import Rule, phrase_tokens, tokenize


def units(work, layer, known=None, mask="capitals"):
    found = Layering(known or stylo.Corpus("one", (work,)), mask).layer(layer, work)
    return [found.spell(at) for at in range(len(found.codes))]


def tables(corpus, features, **options):
    made = extractors(Layering(corpus), cut(word_counts(corpus), 1000), stylo.Settings(features, **options))
    return {extractor.label: extractor for extractor in made}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Won't, CAN'T, don’t, shouldn't've; he's won", "won't , can't , don’t , shouldn't 've ; he 's won"),
        ("ΛΌΓΟΣ λόγος ΣΟΦΌΣ Σ", "λόγος λόγος σοφός σ"),
        ("Işık ışık IŞIK İyi iyi Irmak", "ışık ışık ışık iyi iyi ırmak"),
        ("It is in this bill, I insist, in Işık's writing", "it is in this bill , i insist , in işık 's writing"),
    ],
)
def test_a_word_is_one_word_in_any_case(text, tokens):
    work = stylo.Work("one", text, "A")
    assert units(work, "word", mask="none") == tokens.split()
    assert len(set(tokenize(text).codes)) == len(set(tokens.split()))
    assert "".join(units(work, "char", mask="none")).replace(" ", "") == tokens.replace(" ", "")


def test_a_word_is_looked_up_by_the_rule_of_the_counts():
    assert [phrase_tokens("Won't", rule) for rule in Rule] == [["won't"], ["won", "'t"], ["won't"], ["won", "t"]]
    assert phrase_tokens("L'") == ["l'"] and phrase_tokens("'s") == ["'s"] and phrase_tokens(" ") == []


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        ("typed", "The  ostrich,and\nthe Ⓝ in 1999 !"),
        ("blanked", "The  ▫▫▫▫,and\nthe Ⓝ in ▫▫▫▫ !"),
        ("shape", "Xxx  xxxx,xxx\nxxx Ⓝ xx 0000 !"),
    ],
)
def test_as_typed(corpus, layer, expected):
    work = stylo.Work("one", "The  ostrich,and\nthe Quixley in 1999 !")
    assert "".join(units(work, layer, corpus)) == expected
    starts = Layering(corpus).layer(layer, work).word_starts
    assert len(starts) == 8 and expected[starts[4]] == "Ⓝ" and starts[-1] == len(expected)


def test_a_divided_text_stays_so_in_a_pack_too():
    work = stylo.Work("one", "我们 喜欢 学校 。 N-----NSM- don't", "A", divided=True)
    known = stylo.Corpus("one", (work,))
    assert units(work, "word") == ["我们", "喜欢", "学校", "。", "n-----nsm-", "don't"]
    assert word_counts(known).tolist() == [5]
    pack = read_pack(stylo.export(known, features="word:1"), "pack")
    assert units(divided_like(stylo.Work("questioned", "喜欢 学校"), pack), "word", pack) == ["喜欢", "学校"]


def tagged(tokens, times=1):
    rows, text = [], ""
    for form, lemma, tag in [token.split("/") for token in tokens.split()] * times:
        rows.append((len(text), len(text) + len(form), lemma, tag))
        text += form + " "
    return stylo.Work("tagged", text, "A", annotations=Annotations.of(rows))


def test_an_edition_s_own_tags_serve_without_spacy(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    work = tagged("arma/arma/NOUN et/et/CCONJ viros/vir/NOUN cano//VERB")
    assert units(work, "lemma") == ["arma", "et", "vir", "cano"]
    assert units(work, "pos") == ["NOUN", "CCONJ", "NOUN", "VERB"] and units(work, "function") == ["et"]
    long = stylo.Corpus("long", (tagged("viros/vir/N-----APM- cano/cano/V1", 500),))
    assert work_counts(tables(sampled(long, 200), "pos:1")["pos:1"], sampled(long, 200)).tolist() == [[100, 100]]


def test_what_an_edition_lacks_is_named():
    work = tagged("viros/vir/ cano/cano/")
    with pytest.raises(stylo.StyloError, match="gives no tags"):
        units(work, "pos")
    with pytest.raises(stylo.StyloError, match="Universal Dependencies"):
        units(tagged("viros/vir/N1"), "function")
    with pytest.raises(stylo.StyloError, match="plain has none"):
        units(stylo.Work("plain", "viros cano"), "lemma", stylo.Corpus("one", (work,)))


def test_only_models_that_exist_are_recommended(corpus, monkeypatch):
    monkeypatch.setattr(tagging, "language_of", lambda corpus: "la")
    with pytest.raises(stylo.StyloError, match="publishes no model"):
        tagging.tagger_for(corpus)
    with pytest.raises(stylo.StyloError, match="check its name"):
        tagging.tagger_for(corpus, "la_core_news_sm")
    monkeypatch.setattr(tagging, "language_of", lambda corpus: "no")
    with pytest.raises(stylo.StyloError, match="-m spacy download nb_core_news_sm") as error:
        tagging.tagger_for(corpus)
    assert sys.executable in str(error.value) and "ikke" in stop_list("no")


def test_dropped_words_are_in_no_family(corpus):
    features = "char:4,typed:4,word:1-2,skeleton:2,ending:1,mfw:50,stopwords"
    assert all("upon" in " ".join(table.names()) for table in tables(corpus, features).values())
    for table in tables(corpus, features, drop_words=("Upon",)).values():
        assert not [name for name in table.names() if "upon" in name.lower() or "␣" in name]
    assert "upon" not in tables(corpus, "topics:3", drop_words=("upon",))["topics:3"].words.names()


def test_a_list_to_keep_is_all_that_is_counted(corpus):
    kept = tables(corpus, "word:1-2,char:3", keep_words=("the", "upon", "ostrich"))
    assert kept["word:1"].names() == ["the", "upon"]
    assert set(kept["word:2"].names()) == {"the the", "the upon", "upon the", "upon upon"}
    assert set("".join(kept["char:3"].names())) == set(" theupon")
    assert work_counts(kept["word:1"], corpus)[0, 1] == corpus.works[0].text.lower().count("upon")
    with pytest.raises(stylo.StyloError, match="leave nothing"):
        tables(corpus, "word:1", keep_words=("ostrich",))


def test_word_lists_act_on_tags_too():
    known = stylo.Corpus("one", (tagged("arma/arma/NOUN et/et/CCONJ viros/vir/NOUN cano/cano/VERB", 3),))
    left = tables(known, "lemma:1,pos:1,skipgram", drop_words=("vir", "et"))
    assert set(left["lemma:1"].names()) == {"arma", "cano"} and set(left["pos:1"].names()) == {"NOUN", "VERB"}
    assert left["skipgram:1"].names() == ["VERB+NOUN"]


def test_pronouns_are_dropped_from_a_pack_as_from_its_texts(corpus):
    pack = read_pack(stylo.export(corpus, features="word:1-2,char:3"), "pack")
    from_text, from_pack = (tables(one, "word:1-2", drop_pronouns=True) for one in (corpus, pack))
    assert not {"he", "she", "his", "they"} & set(from_text["word:1"].names())
    assert all(from_text[label].names()[:1000] == from_pack[label].names()[:1000] for label in from_text)
    assert list(tables(pack, None, drop_pronouns=True)) == ["word:1", "word:2"]
    with pytest.raises(stylo.StyloError, match="from which words can be left out"):
        tables(pack, "char:3", drop_pronouns=True)
    with pytest.raises(stylo.StyloError, match="no list of pronouns"):
        pronouns_of("fi")


def test_culling_keeps_what_enough_works_have(corpus):
    every = tables(corpus, "word:2")["word:2"]
    works = (work_counts(every, corpus) > 0).sum(axis=0)
    expected = [name for name, count in zip(every.names(), works, strict=True) if count >= 9]
    assert tables(corpus, "word:2", culling=75)["word:2"].names() == expected != every.names()


@pytest.fixture(scope="module")
def table(corpus):
    return corpus_of_table(frequencies_of(corpus, 60), "table")


def test_a_table_is_scored_with_each_text_as_one_row(corpus, table):
    score = stylo.evaluate(table)
    assert table.authors == corpus.authors and score.source == "table"
    assert len(score.predicted) == 12 and score.accuracy == 1
    given = frequencies_of(corpus, 60)
    assert frequencies_of(table).select(60, words=given.features).values == pytest.approx(given.values, abs=1e-3)
    with pytest.raises(stylo.StyloError, match="table table holds no char:3"):
        stylo.evaluate(table, features="char:3")


def test_a_text_is_counted_as_a_table_s_row_was(corpus, table):
    vocabulary = Vocabulary(Layering(table), "word", 1)
    rates = []
    for one in table, corpus:
        counts = vocabulary.count(one, whole(word_counts(one)))
        rates.append(counts.dense() / counts.totals[:, None])
    assert rates[0] == pytest.approx(rates[1], abs=1e-5)
    assert not Vocabulary(Layering(corpus), "word", 1).supplied_by(table).any()


def test_stylo_s_own_words_and_n_grams():
    values = np.array([[5.0, 2.0, 1.0], [4.0, 1.0, 2.0]])
    words = corpus_of_table(Frequencies(["A_x", "untitled"], ["the", "t", "don"], values), "words")
    text = stylo.Corpus("one", (stylo.Work("one", "Don't, THE end."),))
    assert [work.author for work in words.works] == ["A", None]
    assert work_counts(Vocabulary(Layering(words), "word", 1), text).tolist() == [[1, 1, 1]]
    pairs = corpus_of_table(Frequencies(["A_x", "B_x"], ["of the", "t h", "in a"], values), "pairs")
    assert work_counts(Vocabulary(Layering(pairs), "word", 1), pairs).all()
    with pytest.raises(stylo.StyloError, match="put the questioned text into the table"):
        work_counts(Vocabulary(Layering(pairs), "word", 1), text)


def test_a_table_names_a_row_s_author(corpus):
    unknown = replace(corpus.works[0], file="unknown.txt", text=invented.prose(2, 8), author=None)
    table = corpus_of_table(frequencies_of(corpus.having([*corpus.works, unknown]), 60), "table")
    (answer,) = stylo.attribute(table.having(table.works[:-1]), table.having(table.works[-1:]))
    assert answer.leader == "Crane"
