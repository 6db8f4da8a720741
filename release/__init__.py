"""Makes an installation out of a build. tools/install and tools/package run it."""


class InstallError(Exception):
    """Its text is for the user."""
