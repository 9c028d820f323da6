"""Active sentences, written as for `sketch`, with their passives or the reasons that they have none."""

KIM = "Kim/NNP/nsubj"
FIG = "the/DT/det>fig fig/NN/obj"
FIGS = "the/DT/det>figs figs/NNS/obj"

PASSIVES = [
    # Tense, agreement and case
    (f"{KIM} ate/VBD/root {FIG} .", "The fig was eaten by Kim."),
    ("They/PRP/nsubj see/VBP/root me/PRP/dobj .", "I am seen by them."),
    ("I/PRP/nsubj help/VBP/root her/PRP/obj .", "She is helped by me."),
    ("He/PRP/nsubj woke/VBD/root you/PRP/obj .", "You were woken by him."),
    (
        f"{KIM} and/CC/cc>Kim I/PRP/conj>Kim met/VBD/root Lee/NNP/obj and/CC/cc>Lee him/PRP/conj>Lee .",
        "Lee and he were met by Kim and me.",
    ),
    (f"{KIM} cancelled/VBD/root it/PRP/obj .", "It was cancelled by Kim."),
    (f"{KIM} baked/VBD/root no/DT/det>pies pies/NNS/obj .", "No pies were baked by Kim."),
    # Auxiliaries, negation and contractions
    (f"{KIM} might/MD/aux have/VB/aux eaten/VBN/root {FIG} .", "The fig might have been eaten by Kim."),
    (f"{KIM} has/VBZ/aux eaten/VBN/root {FIGS} .", "The figs have been eaten by Kim."),
    (f"We/PRP/nsubj were/VBD/aux eating/VBG/root {FIG} .", "The fig was being eaten by us."),
    (f"{KIM} does/VBZ/aux n't/RB/neg eat/VB/root {FIGS} .", "The figs aren't eaten by Kim."),
    ("They/PRP/nsubj do/VBP/aux n't/RB/advmod pay/VB/root me/PRP/obj .", "I am not paid by them."),
    (f"{KIM} wo/MD/aux n't/RB/advmod eat/VB/root {FIG} .", "The fig won't be eaten by Kim."),
    (f"I/PRP/nsubj 'll/MD/aux eat/VB/root {FIG} .", "The fig will be eaten by me."),
    (f"She/PRP/nsubj 's/VBZ/aux eaten/VBN/root {FIGS} .", "The figs have been eaten by her."),
    (f"She/PRP/nsubj 's/VBZ/aux eating/VBG/root {FIGS} .", "The figs are being eaten by her."),
    (f"She/PRP/nsubj 'd/VBD/aux cut/VBN/root {FIG} .", "The fig had been cut by her."),
    (f"She/PRP/nsubj 'd/MD/aux cut/VB/root {FIG} .", "The fig would be cut by her."),
    (
        f"We/PRP/nsubj>ask ask/VBP/root that/IN/mark {KIM} *eat/VB/ccomp>ask {FIG} .",
        "We ask that the fig be eaten by Kim.",
    ),
    # Adverbs, particles and the place of the agent
    (f"{KIM} never/RB/advmod ate/VBD/root {FIG} .", "The fig was never eaten by Kim."),
    (f"{KIM} will/MD/aux probably/RB/advmod eat/VB/root {FIG} .", "The fig will probably be eaten by Kim."),
    (f"{KIM} will/MD/aux carefully/RB/advmod peel/VB/root {FIG} .", "The fig will be carefully peeled by Kim."),
    (f"{KIM} , however/RB/advmod , ate/VBD/root {FIG} .", "The fig, however, was eaten by Kim."),
    (f"{KIM} picked/VBD/root up/RP/compound:prt {FIG} .", "The fig was picked up by Kim."),
    (f"{KIM} picked/VBD/root it/PRP/obj up/RP/compound:prt today/NN/obl:tmod .", "It was picked up by Kim today."),
    (
        f"{KIM} put/VBD/root {FIG} in/IN/case>water water/NN/nmod on/IN/case>Monday Monday/NNP/nmod .",
        "The fig was put in water by Kim on Monday.",
    ),
    # Two objects, and complements
    (f"{KIM} gave/VBD/root me/PRP/iobj {FIGS} .", "I was given the figs by Kim."),
    (f"{KIM} bought/VBD/root me/PRP/iobj {FIGS} .", "The figs were bought for me by Kim."),
    (f"{KIM} told/VBD/root us/PRP/iobj it/PRP/nsubj>rained rained/VBD/ccomp .", "We were told by Kim it rained."),
    (f"{KIM} urged/VBD/root us/PRP/obj to/TO/mark>go go/VB/xcomp .", "We were urged by Kim to go."),
    (f"{KIM} made/VBD/root us/PRP/obj laugh/VB/xcomp .", "We were made by Kim to laugh."),
    (f"{KIM} made/VBD/root it/PRP/obj clear/JJ/xcomp .", "It was made clear by Kim."),
    # Capitals and punctuation
    (f"Hungry/JJ/amod>birds birds/NNS/nsubj ate/VBD/root {FIG} .", "The fig was eaten by hungry birds."),
    (f"Turkish/JJ/amod>farmers farmers/NNS/nsubj grew/VBD/root {FIG} .", "The fig was grown by Turkish farmers."),
    (f"Then/RB/advmod I/PRP/nsubj ate/VBD/root {FIG} .", "Then the fig was eaten by me."),
    (f"{KIM} sold/VBD/root iPhones/NNPS/obj .", "iPhones were sold by Kim."),
    (
        f"Lee/NNP/nsubj>said said/VBD/root , “ {KIM} *ate/VBD/ccomp>said {FIG} . ”",
        "Lee said, “The fig was eaten by Kim.”",
    ),
    (f"{KIM} , a/DT/det>cook cook/NN/appos>Kim , ate/VBD/root {FIG} .", "The fig was eaten by Kim, a cook."),
    (
        f"{KIM} met/VBD/root Lee/NNP/obj , a/DT/det>cook cook/NN/appos>Lee , on/IN/case>Monday Monday/NNP/obl .",
        "Lee, a cook, was met by Kim on Monday.",
    ),
    (f"{KIM} wrote/VBD/root “ Figs/NNP/obj . ”", "“Figs” was written by Kim."),
    ("WE/PRP/nsubj ATE/VBD/root FIGS/NNS/obj", "FIGS WERE EATEN BY US"),
    # Other clauses
    (
        f"I/PRP/nsubj ate/VBD/root {FIG} and/CC/cc>left soon/RB/advmod>left left/VBD/conj .",
        "The fig was eaten by me and I soon left.",
    ),
    (
        f"{KIM} ate/VBD/root {FIG} and/CC/cc Lee/NNP/nsubj>left left/VBD/conj .",
        "The fig was eaten by Kim and Lee left.",
    ),
    (
        f"Birds/NNS/nsubj>sang that/WDT/nsubj *ate/VBD/acl:relcl>Birds {FIG} sang/VBD/root",
        "Birds by which the fig was eaten sang",
    ),
    (
        f"Lee/NNP/nsubj>sang , who/WP/nsubj *ate/VBD/acl:relcl>Lee {FIG} , sang/VBD/root",
        "Lee, by whom the fig was eaten, sang",
    ),
    ("I/PRP/nsubj lost/VBD/root my/PRP$/nmod:poss>keys keys/NNS/obj .", "My keys were lost by me."),
]

SKIPS = {
    "not a main verb": [f"{KIM} is/VBZ/cop tall/JJ/root"],
    "already passive": [f"Kim/NNP/nsubjpass was/VBD/auxpass given/VBN/root {FIG}"],
    "no object": [f"{KIM} slept/VBD/root"],
    "no nominal subject": [f"Eat/VB/root {FIG}"],
    "irregular clause": [f"{KIM} found/VBD/root it/PRP/expl {FIG}"],
    "misspelt or unknown verb": [f"{KIM} recieved/VBD/root {FIG}"],
    "verb has no passive": [
        f"{KIM} has/VBZ/root {FIG}",
        f"{KIM} resembles/VBZ/root Lee/NNP/obj",
        "Figs/NNS/nsubj cost/VBP/root money/NN/obj",
        f"{KIM} joined/VBD/root NASA/NNP/obj",
        f"{KIM} left/VBD/root Paris/NNP/obj",
        f"{KIM} would/MD/aux like/VB/root {FIG}",
    ],
    "double object": [f"{KIM} envied/VBD/root me/PRP/iobj {FIG}"],
    "question or inversion": [f"Did/VBD/aux {KIM} eat/VB/root {FIG} ?", f"{KIM} ate/VBD/root {FIG} ?"],
    "extraction": [
        f"What/WP/obj did/VBD/aux {KIM} eat/VB/root ?",
        f"figs/NNS/root that/WDT/obj {KIM} *ate/VBD/acl:relcl>figs",
        f"figs/NNS/root {KIM} *gave/VBD/acl:relcl>figs Lee/NNP/iobj",
        f"I/PRP/nsubj>know know/VBP/root who/WP/nsubj *ate/VBD/ccomp>know {FIG}",
        f"workers/NNS/root that/WDT/nsubj *ate/VBD/acl:relcl>workers {FIG}",
    ],
    "shared subject": [
        f"{KIM} ate/VBD/root {FIG} and/CC/cc>left left/VBD/conj",
        f"Kim/NNP/nsubj>sat sat/VBD/root and/CC/cc *ate/VBD/conj>sat {FIG}",
        f"I/PRP/nsubj will/MD/aux eat/VB/root {FIG} and/CC/cc>leave leave/VB/conj",
    ],
    "split phrase": [f"{KIM} ate/VBD/root figs/NNS/obj today/NN/obl:tmod from/IN/case>Spain Spain/NNP/nmod>figs"],
    "ellipsis or comparison": [
        f"{KIM} ate/VBD/root {FIG} and/CC/cc>did Lee/NNP/nsubj>did did/VBD/conj too/RB/advmod>did",
        f"{KIM} ate/VBD/root more/JJR/amod>figs figs/NNS/obj than/IN/case>Lee Lee/NNP/nmod>figs",
    ],
    "complement has no passive": [
        f"{KIM} promised/VBD/root us/PRP/obj to/TO/mark>go go/VB/xcomp",
        f"{KIM} wants/VBZ/root us/PRP/obj to/TO/mark>go go/VB/xcomp",
    ],
    "modifier would dangle": [
        f"Smiling/VBG/advcl , {KIM} ate/VBD/root {FIG}",
        f"As/IN/case>child a/DT/det>child child/NN/obl {KIM} ate/VBD/root {FIG}",
    ],
    "object cannot be a subject": [f"{KIM} enjoys/VBZ/root hiking/VBG/obj"],
    "punctuation in the way": [f"{KIM} “ ate/VBD/root ” {FIG}"],
    "headline or run-on text": [
        "Birds/NNS/nsubj Eat/VBP/root Figs/NNS/obj",
        f"{KIM} ate/VBD/root {FIG} Lee/NNP/nsubj>left left/VBD/parataxis",
    ],
    "reflexive": [
        f"{KIM} hurt/VBD/root herself/PRP/obj",
        "We/PRP/nsubj saw/VBD/root each/DT/det>other other/JJ/obj",
        f"I/PRP/nsubj grew/VBD/root {FIG} myself/PRP/obl:npmod",
    ],
    "idiom or light verb": [
        "Talks/NNS/nsubj took/VBD/root place/NN/obj",
        "They/PRP/nsubj did/VBD/root their/PRP$/nmod:poss>best best/JJS/obj",
    ],
    "measure phrase": ["Talks/NNS/nsubj took/VBD/root two/CD/nummod>hours hours/NNS/obj"],
    "subject cannot be an agent": ["It/PRP/nsubj poured/VBD/root rain/NN/obj"],
    "bound pronoun": [
        f"{KIM} sold/VBD/root her/PRP$/nmod:poss>car car/NN/obj",
        "I/PRP/nsubj raised/VBD/root my/PRP$/nmod:poss>hand hand/NN/obj",
    ],
    "floating quantifier": [f"They/PRP/nsubj all/DT/advmod ate/VBD/root {FIGS}"],
    "scope would change": [
        f"{KIM} did/VBD/aux not/RB/advmod eat/VB/root any/DT/det>figs figs/NNS/obj",
        f"Nobody/NN/nsubj ever/RB/advmod ate/VBD/root {FIG}",
        "Everyone/NN/nsubj ate/VBD/root a/DT/det>fig fig/NN/obj",
    ],
    "no finite verb": [f"with/IN/mark {KIM} eating/VBG/root {FIG}"],
    "auxiliaries have no passive": [
        f"{KIM} has/VBZ/aux been/VBN/aux eating/VBG/root {FIG}",
        f"You/PRP/nsubj 'd/VBD/aux better/RBR/advmod cut/VB/root {FIG}",
    ],
    "number of the object unclear": [f"{KIM} ate/VBD/root mine/PRP/obj"],
}
