"""The structure of a page, from where its recognised words lie. Photos and pen pages share it.

`words` sets the words on a level page, and `clutter` drops those that are not writing. `regions` finds columns, tables
and side notes, `markers` finds the items of lists, and `blocks` makes headings and paragraphs. The tuned numbers were
chosen by trial on phone photos, and lengths are in line heights unless another unit is given.
"""
