"""Text generation with the causal models of transformers, which is imported only when needed."""
