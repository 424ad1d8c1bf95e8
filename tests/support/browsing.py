"""How Chromium is started and watched."""

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def watch(context, problems):
    """Append each JavaScript error and policy violation in the context's pages to `problems`."""

    def on_console(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            problems.append(message.text)

    context.on("console", on_console)
    context.on("weberror", lambda event: problems.append(f"JavaScript error: {event.error}"))
