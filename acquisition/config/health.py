from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from hits.models import Pool


def healthz(request: HttpRequest) -> JsonResponse:
    """The site can take work when the database answers. It can without Redis."""
    try:
        Pool.objects.exists()
    except (DatabaseError, InterfaceError):
        return JsonResponse({"database": "unreachable"}, status=503)
    return JsonResponse({"database": "ok"})
