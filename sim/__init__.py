"""Bot crowds, races, soaks and repeatable crashes."""
