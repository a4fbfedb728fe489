"""What the dashboard needs of Altair beyond its documented interface."""

from altair.utils import schemapi


def validate_only_whole_charts() -> None:
    """Altair also validates each axis, scale and key as it is made, which takes longer than most pages' own work."""
    schemapi.disable_debug_mode()
