"""Watches machines over time: each point's levels against its own baseline, its state, and the report.

`routes` lists the files, `measuring` turns each into `records`, and `trends` judges those.
"""
