"""What needs a researcher. To add one, add a row to `listing.KINDS`, and its finder to the module of its subject."""
