"""The search for a job's layout: how its model and batch are split over its GPUs."""
