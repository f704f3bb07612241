"""The small learners that several analyses share."""
