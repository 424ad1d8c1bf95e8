def span_text(text, span):
    """The words of an alignment's span, with an ellipsis at each gap."""
    return " … ".join(text[start:end] for start, end in span["ranges"])
