// A search that has found nothing so far carries on by itself.
const onward = document.querySelector("a[data-follow]");
if (onward) location.replace(onward.href);
