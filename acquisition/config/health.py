from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from acquisition.config import disk
from hits.models import Pool


def healthz(request: HttpRequest) -> JsonResponse:
    """The site can take work when the database answers and has room. It can without Redis."""
    if disk.is_full():
        return JsonResponse({"disk": "full"}, status=503)
    try:
        Pool.objects.exists()
    except (DatabaseError, InterfaceError):
        return JsonResponse({"database": "unreachable"}, status=503)
    return JsonResponse({"database": "ok"})
