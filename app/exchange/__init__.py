"""Import and export, one file a format.

On the way in, `reading` turns files into a `PortableProject`, `matching` finds what the project
already has, and `save_import` stores the rest. On the way out, `load_export` makes a
`PortableProject` of a project, and `writing` turns that into a file.
No format touches the database.
"""
