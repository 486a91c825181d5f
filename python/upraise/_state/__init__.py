"""What a model changes in Python, where torch.export does not look."""
