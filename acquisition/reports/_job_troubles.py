from acquisition.reports.troubles import with_links as of

__all__ = ["of"]
