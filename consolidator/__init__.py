"""The job: reads episodes, has a model write facts, checks them and stores them."""
