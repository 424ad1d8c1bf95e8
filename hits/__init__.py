"""A small marketplace: workers, leases, HIT kinds, gold, trust, pay and worker pages."""
