"""Readers and writers: Medline, BioC, PubTator, reference exports, tables and lists."""
