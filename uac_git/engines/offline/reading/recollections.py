"""Another model's memories, such as "Lives in Ghent", as the owner would say them."""

import re

_OPENING = re.compile(
    r"(?:[-*] )?(?:(?:the )?user (?P<after>\w+)|(?P<own>(?:the )?user['’]s)"
    r"|(?P<verb>is|was|has|had|does|(?:live|work|take|love|like|hate|dislike|prefer"
    r"|enjoy|drink|eat|own|use|speak|suffer|plan|hold|pay)s))\b",
    re.IGNORECASE,
)
_IRREGULAR = {"is": "am", "has": "have", "does": "do", "doesn": "don", "was": "was"}


def in_first_person(clause: str) -> str:
    if not (found := _OPENING.match(clause)):
        return clause
    verb = (found["after"] or found["verb"] or "").lower()
    opening = f"I {_IRREGULAR.get(verb, verb.removesuffix('s'))}" if verb else "My"
    return opening + clause[found.end() :]
