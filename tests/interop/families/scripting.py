"""Scripts and functions: conversions, the redis library, cjson, cmsgpack and struct, with generated Lua."""

import re
from random import Random

from harness.compare import after, sort_items
from harness.family import Command, Expand, Family
from harness.resp import Reply, Word

SCALARS = [
    *("0", "1", "-1", "3.99", "-0.5", "127", "128", "-33", "-129", "65536", "2^31", "-2^31-1", "2^53", "1e15", "1e100"),
    *("0.1", "1.5e-7", "true", "false", "nil", "''", "'a'", "'12'", "'a b\\r\\n'", "'\\0\\255/\\\"'", "('x'):rep(40)"),
]
TAGS = ["ok", "err", "double", "big_number", "map", "set", "other"]
JSON_PIECES = [
    *'[]{},:" -.e\\',
    "1",
    "0",
    "0x1F",
    "2.5",
    "true",
    "null",
    "nan",
    '"a"',
    '"\\u00e9\\n"',
    "\\ud83d",
    "tru",
]
STRUCT_OPTIONS = [*"<>bBhHlLTiIxfds !", "i3", "I5", "c2", "c0", "!2", "!4"]
CALLS = [
    "'GET', KEYS[1]",
    "'SET', KEYS[1], ARGV[1]",
    "'INCRBY', KEYS[1], 2^40",
    "'RPUSH', KEYS[1], ARGV[1], 1.25",
    "'LRANGE', KEYS[1], 0, -1",
    "'BLPOP', KEYS[1], 0",
    "'HSET', KEYS[1], 'f', ARGV[1]",
    "'HGETALL', KEYS[1]",
    "'HMGET', KEYS[1], 'x', 'f'",
    "'ZADD', KEYS[1], 0.1, 'm'",
    "'ZRANGE', KEYS[1], 0, -1, 'WITHSCORES'",
    "'DEL', KEYS[1]",
    "'SELECT', 1",
    "'GET'",
    "'GET', {}",
    "'MULTI'",
    "'nope'",
    "",
]
HEADERS = ["", "", "", "#!lua\n", "#!lua flags=no-writes\n", "#!lua flags=allow-oom,x\n", "#!js\n"]
RETURN_ONE = "e0e1f9fabfc9d4800c877a703b823ac0578ff8db"


def lua_value(rng: Random, depth: int = 0) -> str:
    """Tables have at most one string key, as the order of several is not Redis's."""
    kind = rng.randrange(4 if depth < 3 else 2)
    if kind < 2:
        return rng.choice(SCALARS)
    if kind == 2:
        return "{" + ", ".join(lua_value(rng, depth + 1) for _ in range(rng.randrange(4))) + "}"
    tag = rng.choice(TAGS)
    inner = lua_value(rng, depth + 1)
    return f"{{{tag} = {{k = {inner}}}}}" if tag in ("map", "set") else f"{{{tag} = {inner}}}"


def lua_bytes(data: bytes) -> str:
    return "'" + "".join(f"\\{byte}" for byte in data) + "'"


def library_script(rng: Random) -> str:
    value = lua_value(rng)
    json = lua_bytes("".join(rng.choices(JSON_PIECES, k=rng.randint(1, 6))).encode())
    packed = lua_bytes(bytes(rng.choice([rng.randrange(256), rng.randrange(4)]) for _ in range(rng.randint(1, 10))))
    layout = "".join(rng.choices(STRUCT_OPTIONS, k=rng.randint(1, 4)))
    numbers = ", ".join(rng.choices(["0", "1", "-2", "300", "2^40", "1.5", "'77'"], k=4))
    return rng.choice(
        [
            f"return {value}",
            f"redis.setresp(3) return {value}",
            f"return cjson.encode({value})",
            f"return cmsgpack.pack({value})",
            f"return cmsgpack.unpack(cmsgpack.pack({value}))",
            f"return cjson.encode(cjson.decode({json}))",
            f"return {{cmsgpack.unpack_limit({packed}, {rng.randrange(3)}, {rng.randrange(3)})}}",
            f"return struct.pack('{layout}', {numbers})",
            f"return {{struct.unpack('{layout}', string.rep({packed}, 3))}}",
            f"return {{struct.size('{layout}')}}",
            f"return {{redis.error_reply({value}), redis.status_reply({value}), redis.sha1hex({value})}}",
            f"math.randomseed({rng.randrange(1000)}) return {{math.random(100), math.random(-5, 5)}}",
            # Redis sends a line break in such an error as it is, which breaks the protocol.
            f"error({value})".replace("\\r\\n", ""),
        ]
    )


def calling_code(rng: Random) -> str:
    protocol = rng.choice(["", "redis.setresp(3) "])
    return f"{protocol}\nreturn redis.{rng.choice(['call', 'pcall'])}({rng.choice(CALLS)})"


def function_library(rng: Random) -> str:
    name, function = rng.choice("ab"), rng.choice("fg")
    flags = rng.choice(["", "", "'no-writes'", "'allow-oom', 'allow-stale'", "'x'"])
    return (
        f"#!lua name={name}\nredis.register_function{{function_name='{function}', flags={{{flags}}}, "
        f"callback=function(KEYS, ARGV) {calling_code(rng)} end}}"
    )


def run_library_script(rng: Random, _expand: Expand) -> list[Word]:
    return ["EVAL", library_script(rng), 0]


def without_quoted_token(reply: Reply) -> Reply:
    """The two compilers word a syntax error differently."""
    return reply._replace(text=re.sub(rb"(Error compiling .*?:\d+:).*", rb"\1", reply.text))


FAMILY = Family(
    pools={
        "script": lambda rng: rng.choice(HEADERS) + calling_code(rng),
        "library": function_library,
        "digest": [RETURN_ONE, RETURN_ONE.upper(), "0" * 40, "short"],
    },
    setup=["FUNCTION FLUSH", "SCRIPT FLUSH"],
    commands=[
        Command(run_library_script, weight=10, mutate=False),
        Command("(EVAL|EVAL|EVAL_RO) <script> 1 <key> <value>", weight=4, compare_errors=after(without_quoted_token)),
        "(EVALSHA|EVALSHA_RO) <digest> <-1..2> [<key>]",
        Command("SCRIPT LOAD 'return 1'", compare_errors=after(without_quoted_token)),
        "SCRIPT EXISTS <digest>...",
        Command("SCRIPT (FLUSH [ASYNC|SYNC] | KILL | DEBUG NO)", weight=0.3),
        "FUNCTION LOAD [REPLACE] <library>",
        Command("(FCALL|FCALL_RO) (f|G|h) 1 <key> <value>", weight=3),
        Command("FUNCTION LIST {[WITHCODE] [LIBRARYNAME <pattern>]}", after(sort_items)),
        Command("FUNCTION (DELETE (a|b) | FLUSH [ASYNC|SYNC] | STATS | KILL | RESTORE <value> [FLUSH])", weight=0.5),
    ],
)
