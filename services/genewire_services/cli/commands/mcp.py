import click


@click.command("mcp")
def command() -> None:
    """Serve names, tagging and the index to a language-model agent.

    It speaks the Model Context Protocol over standard input and output, and only reads. The agent's client starts it.
    """
    from genewire_services.agents.server import serve

    serve()
