"""The 157 features of Ruan et al., Tables 2 and 3."""
