"""The project file: schema, migrations and queries.

It is loaded under another name, by motiftui/project/store.py, so its modules import one another relatively.
"""
