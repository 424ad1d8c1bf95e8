import logging

import pytest
from django.urls import reverse

from acquisition.config.logs import Discreet
from hits.urls import urlpatterns


@pytest.mark.parametrize("name", [pattern.name for pattern in urlpatterns])
def test_no_key_in_a_workers_address_is_logged(name):
    key = "Zx-9_kQwErTyUiOpLkJhGf"
    record = logging.makeLogRecord({"msg": "Forbidden: %s", "args": (reverse(f"hits:{name}", args=[key]),)})
    line = Discreet().format(record)
    assert "/[hidden]/" in line and key not in line
