"""Creates the floor's tables and as many items as the one argument says."""

import sys

import django
from django.core.management import call_command
from django.db import connection

if __name__ == "__main__":
    django.setup()
    call_command("migrate", verbosity=0)
    call_command("migrate", run_syncdb=True, verbosity=0)  # Second, because answers refer to users.
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO floor_item (text, claimed)"
            " SELECT 'This is sentence number ' || n || ', and it waits for someone to rewrite it.', false"
            " FROM generate_series(1, %s) n",
            [int(sys.argv[1])],
        )
        cursor.execute("ANALYZE floor_item")
