clfold_part(clfold_common STATIC)
