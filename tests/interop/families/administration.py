"""The forms of CLIENT, COMMAND, CONFIG, ACL and HELLO whose replies do not depend on the process."""

from harness.compare import after, mask_fields, same_kind, unordered, unordered_pairs
from harness.family import Command, Family

SETTINGS = {
    "maxmemory-samples": "(1|5|64|0|65|x)",
    "lfu-log-factor": "(0|10|-1|1.5|2147483648)",
    "slowlog-max-len": "(0|128|-1|'')",
    "latency-tracking": "(yes|NO|1)",
    "latency-tracking-info-percentiles": "('50 99'|''|0.0|101|x|'1e1 99.90')",
    "maxmemory-clients": "(0|1gb|1G|50%|101%|-1|x)",
    "client-output-buffer-limit": "('pubsub 1gb 64mb 9'|'replica 1g 0 0'|'master 0 0 0'|'pubsub 1 2'|'pubsub x 0 0')",
    "acl-pubsub-default": "(allchannels|RESETCHANNELS|none)",
}
USUAL_SETTINGS = (
    "maxmemory-samples 5 lfu-log-factor 10 slowlog-max-len 128 latency-tracking yes maxmemory-clients 0"
    " latency-tracking-info-percentiles 50 acl-pubsub-default resetchannels"
    " client-output-buffer-limit 'normal 16mb 0 0 replica 0 0 0 pubsub 32mb 0 0'"
)
PASSWORD_HASH = "30c952fab122c3f9759f02a6d95c3758b246b4fee239957b2d4fee46e26170c4"

FAMILY = Family(
    setup=[f"CONFIG SET {USUAL_SETTINGS}", "ACL SETUSER ann reset", "ACL SETUSER bob reset"],
    pools={
        "setting": list(SETTINGS),
        "assignment": " | ".join(f"{name} {values}" for name, values in SETTINGS.items()),
        "name": ["worker", "", "two words", b"\xff", "a=b"],
        "user": ["ann", "ann", "bob"],
        "login_rule": ["on", "on", "off", "nopass", "resetpass", ">pw", "<pw", f"#{PASSWORD_HASH}", "#ab", "reset"],
        "key_rule": ["~a*", "~b", "%R~a*", "%W~a*", "%RW~c", "%R~*", "%X~a", "%~a", "~*", "allkeys", "resetkeys"],
        "channel_rule": ["&a*", "&b", "&*", "allchannels", "resetchannels"],
        "command_rule": [
            *("+@all", "+@all", "-@all", "+@read", "+@write", "-@dangerous", "+@pubsub", "-@string", "+@none"),
            *("+get", "-GET", "+set", "+config", "-config|set", "+client|id", "+select|0", "-select|0", "+none"),
        ],
        "selector": ["(+get ~b)", "(+@write %W~a* &b)", "()", "(on)", "(+get", "clearselectors"],
        "rule": "<login_rule> | <key_rule> | <channel_rule> | <command_rule> | <command_rule> | <selector>",
        "k": ["a1", "b", "c"],
        "call": "GET <k> | SET <k> v [GET] | MSET <k> 1 <k> 2 | COPY <k> <k> | STRLEN <k> | LPOP <k> | SELECT (0|1)"
        " | EVAL s 1 <k> | SORT <k> [STORE <k>] | ZUNIONSTORE <k> 2 <k> <k> | BITFIELD <k> (GET u8 0|SET u8 0 1)"
        " | XREAD STREAMS <k> 0 | PUBLISH <k> m | SUBSCRIBE <k>... | PSUBSCRIBE (a*|a1*) | CONFIG (GET a|SET a b)"
        " | CLIENT ID | GET | NO-SUCH-COMMAND",
    },
    commands=[
        "CLIENT SETNAME <name>",
        "CLIENT GETNAME",
        "CLIENT SETINFO (LIB-NAME|lib-ver|other) <name>",
        "CLIENT (NO-EVICT|NO-TOUCH) (ON|off|maybe)",
        "CLIENT UNBLOCK (999999999|x) [TIMEOUT|ERROR|x]",
        "CLIENT UNPAUSE",
        Command("CLIENT PAUSE (-1|x|0) [WRITE|x]", mutate=False),
        Command("CLIENT LIST (TYPE (master|replica|x) | ID (999999999|x) | x)", mutate=False),
        Command(
            "CLIENT KILL (ID (999999999|0|x) | TYPE (master|x) | USER (bob|nobody) | MAXAGE (999999|0|x) | LADDR none)"
            " [SKIPME (yes|no|x)] | CLIENT KILL none",
            mutate=False,
        ),
        "CLIENT TRACKING ON {[BCAST] [PREFIX (a|ab|b)] [PREFIX b] [OPTIN] [OPTOUT] [NOLOOP]}"
        " [; CLIENT CACHING (YES|NO)] ; CLIENT GETREDIR ; CLIENT TRACKINGINFO ; CLIENT TRACKING OFF",
        Command(
            "HELLO [(2|3|4|x) [AUTH (default|nobody) pw] [SETNAME <name>]]",
            after(mask_fields("id", "version", "modules")),
        ),
        Command("AUTH [default|nobody] pw", mutate=False),
        Command("COMMAND (GETKEYS|GETKEYSANDFLAGS) <call>", mutate=False),
        # Cut short, these would list all commands, of which Redis has more.
        Command(
            "COMMAND LIST FILTERBY (PATTERN (zr*|'config|*'|GET) | ACLCAT (geo|x) | MODULE x | x x)",
            unordered,
            mutate=False,
        ),
        Command("COMMAND (INFO|DOCS) no-such-command", mutate=False),
        Command("CONFIG GET <setting>...", unordered_pairs, mutate=False),
        Command("CONFIG SET <assignment>*2", weight=2, mutate=False),
        Command("CONFIG SET (no-such-setting 1 | databases 1 | dir . | hz)", mutate=False),
        Command("ACL SETUSER <user> <rule>...", weight=6, mutate=False),
        Command("ACL GETUSER (<user>|nobody)", weight=2),
        Command("ACL DRYRUN <user> <call>", weight=6, mutate=False),
        Command("ACL DELUSER (nobody|default) | ACL USERS | ACL LIST | ACL WHOAMI | ACL LOAD | ACL SAVE", mutate=False),
        Command("ACL CAT (geo|hyperloglog|transaction|x)", unordered, mutate=False),
        Command("ACL GENPASS [<int>]", same_kind),
        "CLUSTER (INFO|SLOTS|NODES|KEYSLOT <key>) | READONLY | ASKING",
    ],
)
