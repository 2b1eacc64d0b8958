"""The drugs that each condition rules out, and a look-up of conditions by name.

Model-compiled and incomplete. This is not medical advice: ask a pharmacist or doctor.
"""

import re

from reference.conditions import CONDITIONS
from reference.medicine import words
from uac import Severity

# Lists hold classes and generics of the drug table; "not" takes one out again.
# Aspirin is mostly taken in a low dose, at which it is not like the other NSAIDs.
NSAIDS = "nsaid, not aspirin"
KIDNEY = "kidney disease, severe kidney disease"
LIVER = "liver disease, severe liver disease"
ULCER = "stomach ulcer, gut bleeding"
VESSELS = "heart disease, stroke, peripheral artery disease"
DECONGESTANTS = "phenylephrine, pseudoephedrine"

# Conditions, drugs, the severity and the harm. The first row that fits is reported.
CONTRAINDICATIONS: list[tuple[str, str, Severity, str]] = [
    (
        "pregnancy",
        "topiramate, carbamazepine, phenytoin, phenobarbital, primidone, lithium, "
        "carbimazole, methimazole",
        "warning",
        "it raises the risk of birth defects, "
        "though stopping suddenly is also dangerous",
    ),
    (
        "pregnancy",
        "teratogen",
        "critical",
        "it can cause birth defects or the loss of the pregnancy",
    ),
    ("pregnancy", "ace-inhibitor, arb", "critical", "it can damage the baby's kidneys"),
    (
        "pregnancy",
        NSAIDS,
        "warning",
        "it can harm the baby's kidneys and heart, above all from 20 weeks",
    ),
    (
        "pregnancy",
        "tetracycline",
        "warning",
        "it can affect the baby's teeth and bones",
    ),
    (
        "pregnancy",
        "statin, glp1-agonist, sglt2-inhibitor, apixaban, dabigatran, edoxaban, "
        "rivaroxaban, amiodarone, dronedarone, atenolol, spironolactone, "
        "fluconazole, itraconazole, voriconazole, fluoroquinolone, aminoglycoside, "
        "trimethoprim, paroxetine, modafinil, phentermine, orlistat, bisphosphonate, "
        "topical-retinoid, vitamin a, ethinyl estradiol",
        "warning",
        "it is usually avoided in pregnancy",
    ),
    (
        "trying to conceive",
        "teratogen, ace-inhibitor, arb, glp1-agonist, not letrozole",
        "warning",
        "it can harm a pregnancy from its first weeks",
    ),
    (
        "breastfeeding",
        "codeine, tramadol",
        "critical",
        "it passes into milk and can slow the baby's breathing",
    ),
    (
        "breastfeeding",
        "retinoid, methotrexate, leflunomide, mycophenolate, antiestrogen, "
        "amiodarone, lithium, chloramphenicol, doxepin, clozapine, statin, "
        "phentermine",
        "warning",
        "it can pass into milk and harm the baby",
    ),
    (
        "severe kidney disease",
        f"{NSAIDS}, aminoglycoside",
        "critical",
        "it can damage the kidneys further",
    ),
    (
        "severe kidney disease",
        "metformin",
        "critical",
        "it can build up and cause lactic acidosis",
    ),
    (
        KIDNEY,
        f"{NSAIDS}, aminoglycoside, lithium",
        "warning",
        "it can damage the kidneys further",
    ),
    (
        KIDNEY,
        "nitrofurantoin, glyburide, methotrexate, meperidine, baclofen",
        "warning",
        "it builds up when the kidneys are weak",
    ),
    (
        "severe kidney disease",
        "morphine, codeine, colchicine, dabigatran, bisphosphonate, magnesium, "
        "magnesium hydroxide, duloxetine",
        "warning",
        "it builds up when the kidneys are weak",
    ),
    (
        "severe kidney disease, high potassium, addison's disease",
        "potassium, potassium-sparing",
        "critical",
        "it can raise potassium to a dangerous level",
    ),
    (
        KIDNEY,
        "metformin, potassium, potassium-sparing",
        "info",
        "whether it is safe depends on how well the kidneys work",
    ),
    (
        "high potassium",
        "ace-inhibitor, arb, trimethoprim",
        "warning",
        "it can raise potassium further",
    ),
    (
        LIVER,
        "methotrexate, leflunomide, valproate, ketoconazole, terbinafine, isoniazid, "
        "duloxetine, disulfiram, acitretin, kava",
        "warning",
        "it can damage the liver further",
    ),
    (
        "severe liver disease",
        NSAIDS,
        "critical",
        "it can cause bleeding and kidney failure",
    ),
    (
        "severe liver disease",
        "sedative, opioid, estrogen",
        "warning",
        "it builds up when the liver is weak",
    ),
    (
        "severe liver disease, alcohol dependence",
        "acetaminophen",
        "info",
        "the safe daily dose is lower than usual",
    ),
    (
        "alcohol dependence",
        "methotrexate, opioid, bupropion",
        "warning",
        "it is dangerous with heavy drinking",
    ),
    (ULCER, NSAIDS, "critical", "it can make an ulcer bleed"),
    (ULCER, "anticoagulant, antiplatelet", "warning", "it can make an ulcer bleed"),
    (
        "gastritis, gastric bypass, inflammatory bowel disease",
        NSAIDS,
        "warning",
        "it can inflame and ulcerate the gut",
    ),
    (
        "bleeding disorder",
        "anticoagulant, antiplatelet, nsaid, not coxib",
        "critical",
        "it can cause serious bleeding",
    ),
    (
        "pancreatitis, gastroparesis",
        "glp1-agonist",
        "warning",
        "it can make the condition worse or bring it back",
    ),
    (
        "bowel obstruction",
        "loperamide, metoclopramide, linaclotide, bisacodyl, senna, anticholinergic",
        "warning",
        "it can make a blocked bowel worse",
    ),
    (
        "asthma",
        "nonselective-beta-blocker",
        "critical",
        "it can set off a severe asthma attack",
    ),
    ("copd", "nonselective-beta-blocker", "warning", "it can narrow the airways"),
    (
        "asthma",
        f"beta-blocker, {NSAIDS}",
        "info",
        "it narrows the airways in some people with asthma",
    ),
    (
        "copd, sleep apnea",
        "benzodiazepine, barbiturate, opioid",
        "warning",
        "it can slow the breathing",
    ),
    (
        "high blood pressure, heart disease, hyperthyroidism",
        DECONGESTANTS,
        "warning",
        "it raises blood pressure and strains the heart",
    ),
    (
        "heart failure",
        "pioglitazone, cilostazol, dronedarone, flecainide, propafenone, itraconazole",
        "critical",
        "it can make heart failure worse",
    ),
    (
        "heart failure",
        f"{NSAIDS}, diltiazem, verapamil, saxagliptin",
        "warning",
        "it can make heart failure worse",
    ),
    (
        VESSELS,
        "triptan, ergot",
        "critical",
        "it narrows arteries and can cause a heart attack or a stroke",
    ),
    (
        VESSELS,
        f"{NSAIDS}, phentermine",
        "warning",
        "it raises the risk of a heart attack or a stroke",
    ),
    (
        "heart disease",
        "flecainide",
        "critical",
        "it can cause a dangerous heart rhythm",
    ),
    (
        "heart disease, heart failure, arrhythmia",
        "stimulant",
        "warning",
        "it strains the heart",
    ),
    ("stroke", "prasugrel", "critical", "it can cause bleeding in the brain"),
    (
        "long qt",
        "qt-prolonging, hydroxyzine, fluconazole, tricyclic",
        "critical",
        "it can cause a dangerous heart rhythm",
    ),
    (
        "heart block",
        "beta-blocker, diltiazem, verapamil, digoxin, ivabradine, amiodarone",
        "warning",
        "it can slow the heart further",
    ),
    (
        "mechanical heart valve",
        "apixaban, dabigatran, edoxaban, rivaroxaban",
        "critical",
        "it does not protect such a valve from clots as warfarin does",
    ),
    (
        "aortic aneurysm, tendonitis",
        "fluoroquinolone",
        "warning",
        "it can weaken tendons and the aorta",
    ),
    (
        f"blood clots, migraine with aura, {VESSELS}",
        "ethinyl estradiol",
        "critical",
        "it raises the risk of a clot or a stroke",
    ),
    (
        "high blood pressure",
        "ethinyl estradiol",
        "warning",
        "it raises blood pressure and the risk of a stroke",
    ),
    (
        "blood clots, stroke",
        "estrogen, raloxifene, tamoxifen, tranexamic acid",
        "warning",
        "it raises the risk of a clot",
    ),
    (
        "angioedema",
        "ace-inhibitor, sacubitril",
        "critical",
        "it can cause swelling of the face and throat",
    ),
    (
        "g6pd deficiency",
        "dapsone, nitrofurantoin, sulfa-antibiotic, phenazopyridine, quinine",
        "critical",
        "it can destroy red blood cells",
    ),
    ("hemochromatosis", "iron", "critical", "it adds to the overload of iron"),
    ("epilepsy, eating disorder", "bupropion", "critical", "it can cause seizures"),
    (
        "epilepsy",
        "tramadol, meperidine, mefloquine, clozapine, clomipramine, fluoroquinolone, "
        "theophylline, metoclopramide",
        "warning",
        "it can cause seizures",
    ),
    (
        "parkinson's disease",
        "metoclopramide, haloperidol, phenothiazine, risperidone, olanzapine",
        "critical",
        "it blocks dopamine and makes the symptoms worse",
    ),
    (
        "dementia",
        "antipsychotic",
        "warning",
        "it raises the risk of a stroke and of death in dementia",
    ),
    (
        "dementia",
        "anticholinergic, benzodiazepine",
        "warning",
        "it can make confusion worse",
    ),
    (
        "myasthenia gravis",
        "fluoroquinolone, aminoglycoside, quinine",
        "critical",
        "it can worsen the weakness, even of breathing",
    ),
    (
        "myasthenia gravis",
        "macrolide, beta-blocker, benzodiazepine, chloroquine, hydroxychloroquine",
        "warning",
        "it can worsen the weakness",
    ),
    (
        "depression, anxiety, bipolar disorder, schizophrenia",
        "mefloquine",
        "warning",
        "it can cause serious psychiatric reactions",
    ),
    (
        "angle-closure glaucoma",
        "anticholinergic, decongestant, topiramate",
        "critical",
        "it can raise the pressure in the eye suddenly",
    ),
    (
        "glaucoma",
        "scopolamine, oxybutynin",
        "warning",
        "it can raise the pressure in the eye",
    ),
    (
        "glaucoma",
        "anticholinergic, corticosteroid, decongestant",
        "info",
        "it can raise the pressure in the eye in some kinds of glaucoma",
    ),
    (
        "enlarged prostate, urinary retention",
        "sedating, tricyclic, scopolamine, pseudoephedrine",
        "warning",
        "it can stop the flow of urine",
    ),
    (
        "urinary retention",
        "anticholinergic",
        "warning",
        "it can stop the flow of urine",
    ),
    ("type 1 diabetes", "sglt2-inhibitor", "warning", "it can cause ketoacidosis"),
    ("diabetes, type 1 diabetes", "corticosteroid", "info", "it raises blood sugar"),
    ("gout", "thiazide, loop-diuretic", "info", "it can set off an attack of gout"),
    (
        "medullary thyroid cancer",
        "glp1-agonist",
        "critical",
        "it may cause this kind of tumor to grow",
    ),
    (
        "pheochromocytoma",
        "metoclopramide, maoi, stimulant",
        "critical",
        "it can raise blood pressure dangerously",
    ),
    (
        "breast cancer",
        "estrogen, progestin",
        "critical",
        "hormones can make the cancer grow",
    ),
    (
        "prostate cancer",
        "testosterone",
        "critical",
        "hormones can make the cancer grow",
    ),
    (
        "bladder cancer",
        "pioglitazone",
        "warning",
        "it may raise the risk from this cancer",
    ),
    (
        "heart failure, multiple sclerosis, tuberculosis",
        "adalimumab, etanercept, infliximab",
        "warning",
        "it can make the condition worse",
    ),
]

PHRASES = {words(phrase): condition for phrase, condition in CONDITIONS.items()}
NOT_HELD = r"\b(no|not|family history|risk of|ruled out|pregnancy (loss|test|scare))\b"
SEVERE = r"\b(stage (4|5|iv|v|four|five)|ckd ?[45]|severe|advanced|end.stage)\b"


def conditions_in(name: str) -> set[str]:
    """The table's conditions in a name, such as "stage 4 chronic kidney disease"."""
    found: set[str] = set()
    rest = () if re.search(NOT_HELD, name.lower()) else words(name)
    while rest:
        known = [rest[:size] for size in (4, 3, 2, 1) if rest[:size] in PHRASES]
        found.update([PHRASES[phrase] for phrase in known[:1]])
        rest = rest[len(known[0]) if known else 1 :]
    if re.search(SEVERE, name.lower()):
        return {CONDITIONS.get(f"severe {one}", one) for one in found}
    return found
