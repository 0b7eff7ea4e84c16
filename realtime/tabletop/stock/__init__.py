"""The stock client's protocol, in which both sides send patches, translated to and from moves."""
