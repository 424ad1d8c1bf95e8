"""Turning view sets into URLs. Routes end in a slash, and files such as `corpus.csv` do not."""

from typing import Any

from rest_framework.routers import SimpleRouter

from acquisition.api.base import StudyRoutes


class _Router(SimpleRouter):
    def _get_dynamic_route(self, route: Any, action: Any) -> Any:
        found = super()._get_dynamic_route(route, action)
        last = action.url_path.rsplit("/", 1)[-1]
        if "." in last and "(" not in last:
            return found._replace(url=found.url.replace("{trailing_slash}", "").replace(last, last.replace(".", r"\.")))
        return found


def routes(*view_sets: type[StudyRoutes]) -> list[Any]:
    router = _Router()
    for view_set in view_sets:
        router.register(view_set.model.PLURAL, view_set, basename=f"api-{view_set.__name__}")
    return router.urls
