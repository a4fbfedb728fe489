# gensim has to be compiled, and only the full image has a compiler.
FROM python:3.14 AS build
WORKDIR /source
COPY . .
RUN python -m venv /home/stylo/venv \
    && /home/stylo/venv/bin/pip install --no-cache-dir -r requirements.txt . \
    && /home/stylo/venv/bin/python install_gensim.py

FROM python:3.14-slim
RUN useradd --create-home stylo
COPY --from=build --chown=stylo /home/stylo/venv /home/stylo/venv
USER stylo
WORKDIR /home/stylo
RUN /home/stylo/venv/bin/stylo-lab federalist
EXPOSE 8501
ENTRYPOINT ["/home/stylo/venv/bin/stylo-lab", "app", "--address", "0.0.0.0", "--port", "8501"]
