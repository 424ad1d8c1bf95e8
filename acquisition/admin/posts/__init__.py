"""What every form of the workbench does, with no help from its view, its template or JavaScript.

`pages.show` puts a stamp into each form, and `pages.researcher_page` reads it. A request without one, as a script
sends it, goes straight to its view.
"""
