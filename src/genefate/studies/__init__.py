"""The questions that are answered by learning from labelled genes."""
