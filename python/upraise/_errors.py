class CompileError(RuntimeError):
    """The model could not be exported, lowered or compiled."""
