"""The learner: a policy that is trained on one design by self-play."""
