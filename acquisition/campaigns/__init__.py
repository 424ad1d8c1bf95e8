"""Campaigns: the method of Negri et al. (2012), from sources to corpus. Start with `rounds`."""
