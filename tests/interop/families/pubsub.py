"""Subscribing and publishing. Each command here has one reply, and each sequence ends with no subscription."""

from harness.compare import unordered
from harness.family import Command, Family

FAMILY = Family(
    pools={
        "channel": ["a", "a1", "b", "", "a*", b"\x00\xff\r\n"],
        "count_query": "PUBSUB (NUMSUB|SHARDNUMSUB) [<channel>...] | PUBSUB NUMPAT",
        "while_subscribed": "PING [<value>] | GET <key> | ECHO x | <count_query> | PUBLISH unheard <value>"
        " | PUBSUB (CHANNELS|SHARDCHANNELS) [<pattern>] | SUBSCRIBE | NO-SUCH-COMMAND",
    },
    commands=[
        "(PUBLISH|SPUBLISH) <channel> <value>",
        "<count_query>",
        Command("PUBSUB (CHANNELS|SHARDCHANNELS) [<pattern>]", unordered),
        Command("(UNSUBSCRIBE|PUNSUBSCRIBE|SUNSUBSCRIBE) [<channel>]", mutate=False),
        "SUBSCRIBE <channel> (; <while_subscribed>)... ; UNSUBSCRIBE",
        "PSUBSCRIBE (a|a1|b?|'[ab]x') (; <while_subscribed>)... ; PUNSUBSCRIBE",
        "SSUBSCRIBE <channel> (; <while_subscribed>)... ; SUNSUBSCRIBE",
        "(SUBSCRIBE a ; SUBSCRIBE (a|b) ; PSUBSCRIBE a ; SSUBSCRIBE a) ; <count_query> ; UNSUBSCRIBE (b|c)"
        " ; {(UNSUBSCRIBE a ;) (PUNSUBSCRIBE ;) (SUNSUBSCRIBE a ;)} UNSUBSCRIBE ; PING",
        "MULTI ; SUBSCRIBE <channel> ; PING ; EXEC ; UNSUBSCRIBE",
        Command("(SUBSCRIBE|PSUBSCRIBE|SSUBSCRIBE) <channel> ; RESET ; <count_query> ; SELECT 0", weight=0.2),
    ],
)
