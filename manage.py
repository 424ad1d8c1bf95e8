#!/usr/bin/env python
"""The same as the `retold` command."""

from acquisition.cli import main

if __name__ == "__main__":
    main()
