"""Running a study on Prolific, by hand or with the autopilot."""
