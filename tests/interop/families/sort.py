"""SORT and SORT_RO."""

from harness.family import Command, Family

FAMILY = Family(
    pools={
        "source": ["sort:list", "sort:set", "sort:zset", "sort:words", "sort:missing"],
        "number": [1, 2, 3, 4, 5, "2.0", "-1.5", "1e2", "inf"],
        "word": ["a", "b", "B", "ab", "", "1", "10", " 2", "0x10"],
        "reference": ["weight:*", "object:*->size", "object:*->", "object:*", "*", "nothing:*"],
        "options": "{[ASC|DESC] [LIMIT <index> <index>] [(GET ('#' | constant | <reference>))...]}",
    },
    setup=["MSET weight:1 30 weight:2 -1 weight:3 30 weight:a 0.5", "HSET object:1 size 9", "HSET object:4 size 2"],
    commands=[
        Command("RPUSH sort:list <number>... | SADD sort:set <number>... | ZADD sort:zset <0..3> <number>", weight=2),
        "RPUSH sort:words <word>",
        Command("DEL <source>", weight=0.4),
        Command("(SORT|SORT_RO) <source> {[ALPHA | BY <reference>] <options>}", weight=4, mutate=False),
        Command("SORT <source> {[ALPHA | BY <reference> | BY nosort] <options> (STORE <key>)}", mutate=False),
        # Redis defines neither the order of a set nor that of ties under ALPHA with BY, except in a whole list.
        Command("(SORT|SORT_RO) (sort:list|sort:zset) {(BY nosort) <options> [STORE <key>]}", weight=2),
        Command("SORT sort:list BY <reference> ALPHA [DESC]", mutate=False),
        "SORT <key> [ALPHA]",
    ],
)
