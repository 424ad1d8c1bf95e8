"""The floor: the least that a signed-in Django site can do to hand out a task and store its answer.

It has the stock session, login and CSRF middleware, backed by PostgreSQL. One request claims an item with
`SELECT ... FOR UPDATE SKIP LOCKED` and an `UPDATE`, and one stores the answer with an `INSERT`.
"""
