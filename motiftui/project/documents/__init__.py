"""The JSON that scripts rely on. Each key is written out here, so that renaming a field cannot change it.

Keys may be added, never renamed or dropped.
"""
