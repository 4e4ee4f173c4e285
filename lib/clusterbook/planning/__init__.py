"""Decisions: the reserve to hold, the job to order, and the change that pays."""
