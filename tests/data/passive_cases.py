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
        f"{KIM} and/CC/cc>Kim I/PRP/conj>Kim hired/VBD/root Lee/NNP/obj and/CC/cc>Lee him/PRP/conj>Lee .",
        "Lee and he were hired by Kim and me.",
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
        f"{KIM} hired/VBD/root Lee/NNP/obj , a/DT/det>cook cook/NN/appos>Lee , on/IN/case>Monday Monday/NNP/obl .",
        "Lee, a cook, was hired by Kim on Monday.",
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
    (f"figs/NNS/root that/WDT/obj {KIM} *eats/VBZ/acl:relcl>figs", "figs that are eaten by Kim"),
    (
        "Lee/NNP/nsubj>sang , whom/WP/obj we/PRP/nsubj have/VBP/aux *hired/VBN/acl:relcl>Lee , sang/VBD/root",
        "Lee, who has been hired by us, sang",
    ),
    (
        f"someone/NN/root that/WDT/nsubj *ate/VBD/acl:relcl>someone {FIG}",
        "someone by whom the fig was eaten",
    ),
    (
        f"Birds/NNS/nsubj ate/VBD/root {FIG} and/CC/cc>left left/VBD/conj .",
        "The fig was eaten by birds and they left.",
    ),
    (
        f"I/PRP/nsubj ate/VBD/root {FIG} , sang/VBD/conj , and/CC/cc>left left/VBD/conj .",
        "The fig was eaten by me, and I sang, and left.",
    ),
    (
        f"We/PRP/nsubj>paid paid/VBD/root for/IN/mark {KIM} to/TO/mark *teach/VB/advcl>paid them/PRP/obj .",
        "We paid for them to be taught by Kim.",
    ),
    (
        f"We/PRP/nsubj>left left/VBD/root with/IN/mark {KIM} *eating/VBG/advcl>left {FIG} .",
        "We left with the fig being eaten by Kim.",
    ),
    (
        f"Lee/NNP/nsubj>suggested suggested/VBD/root that/IN/mark I/PRP/nsubj *eat/VBP/ccomp>suggested {FIG} .",
        "Lee suggested that the fig be eaten by me.",
    ),
    (
        f"Data/NNS/nsubj>suggest suggest/VBP/root that/IN/mark birds/NNS/nsubj *eat/VBP/ccomp>suggest {FIG} .",
        "Data suggest that the fig is eaten by birds.",
    ),
    (
        f"{KIM} showed/VBD/root me/PRP/iobj {FIG} Lee/NNP/nsubj>grew grew/VBD/acl:relcl>fig .",
        "The fig Lee grew was shown to me by Kim.",
    ),
    (
        f"I/PRP/nsubj won/VBD/root {FIG} at/IN/case>fair a/DT/det>fair fair/NN/obl .",
        "The fig was won by me at a fair.",
    ),
    (
        f"{KIM} ate/VBD/root {FIG} , not/RB/advmod>fig plums/NNS/appos>fig , on/IN/case>Monday Monday/NNP/obl .",
        "The fig, not plums, was eaten by Kim on Monday.",
    ),
    (f"{KIM} let/VBD/root us/PRP/obj down/RP/compound:prt .", "We were let down by Kim."),
    (f"{KIM} met/VBD/root the/DT/det>deadline deadline/NN/obj .", "The deadline was met by Kim."),
    (f"{KIM} raised/VBD/root rents/NNS/obj by/IN/case>half half/NN/obl .", "Rents were raised by Kim by half."),
    ("Rain/NN/nsubj ruined/VBD/root their/PRP$/nmod:poss>figs figs/NNS/obj .", "Their figs were ruined by rain."),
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
        f"{KIM} met/VBD/root Lee/NNP/obj",
        f"They/PRP/nsubj do/VBP/root {FIGS}",
        f"{KIM} saved/VBD/root {FIG} falling/VBG/acl>fig",
        "I/PRP/nsubj like/VBP/root my/PRP$/nmod:poss>tea tea/NN/obj with/IN/case>milk milk/NN/nmod>tea",
        f"{KIM} ca/MD/aux n't/RB/advmod stand/VB/root {FIGS}",
        f"{KIM} wants/VBZ/root {FIG} back/RB/advmod",
        f"{KIM} made/VBD/root it/PRP/obj happen/VB/xcomp",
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
        f"figs/NNS/root that/WDT/obj {KIM} *tried/VBD/acl:relcl>figs to/TO/mark>eat eat/VB/xcomp",
        "figs/NNS/root that/WDT/obj I/PRP/nsubj *washed/VBD/acl:relcl>figs and/CC/cc>ate ate/VBD/conj",
        f"What/WP/obj did/VBD/aux {KIM} eat/VB/root ?",
        f"figs/NNS/root {KIM} *gave/VBD/acl:relcl>figs Lee/NNP/iobj",
        f"I/PRP/nsubj>know know/VBP/root who/WP/nsubj *ate/VBD/ccomp>know {FIG}",
        f"workers/NNS/root that/WDT/nsubj *ate/VBD/acl:relcl>workers {FIG}",
    ],
    "shared subject": [
        f"Birds/NNS/nsubj ate/VBD/root {FIGS} and/CC/cc>left left/VBD/conj",
        "They/PRP/nsubj told/VBD/root me/PRP/obj it/PRP/nsubj>rains rains/VBZ/ccomp and/CC/cc>grin grin/VBP/conj>rains",
        f"{KIM} ate/VBD/root {FIG} and/CC/cc>left left/VBD/conj",
        f"Kim/NNP/nsubj>sat sat/VBD/root and/CC/cc *ate/VBD/conj>sat {FIG}",
        f"I/PRP/nsubj will/MD/aux eat/VB/root {FIG} and/CC/cc>leave leave/VB/conj",
    ],
    "split phrase": [
        f"{KIM} ate/VBD/root figs/NNS/obj instead/RB/case>plums of/IN/fixed>instead plums/NNS/obl",
        f"{KIM} ate/VBD/root a/DT/det>bowl bowl/NN/obj of/IN/case>figs figs/NNS/obl",
        "Rain/NN/nsubj preceded/VBD/root talks/NNS/obj on/IN/case>figs figs/NNS/obl",
        f"{KIM} ate/VBD/root figs/NNS/obj today/NN/obl:tmod from/IN/case>Spain Spain/NNP/nmod>figs",
    ],
    "ellipsis or comparison": [
        f"I/PRP/nsubj ate/VBD/root {FIG} and/CC/cc>knows Lee/NNP/nsubj>knows knows/VBZ/conj "
        "I/PRP/nsubj>did did/VBD/ccomp>knows",
        f"{KIM} ate/VBD/root {FIG} and/CC/cc>did Lee/NNP/nsubj>did did/VBD/conj too/RB/advmod>did",
        f"{KIM} ate/VBD/root more/JJR/amod>figs figs/NNS/obj than/IN/case>Lee Lee/NNP/nmod>figs",
    ],
    "complement has no passive": [
        f"{KIM} made/VBD/root it/PRP/obj the/DT/det>best best/JJS/xcomp I/PRP/nsubj>ate ate/VBD/acl:relcl>best",
        f"{KIM} promised/VBD/root us/PRP/obj to/TO/mark>go go/VB/xcomp",
        f"{KIM} wants/VBZ/root us/PRP/obj to/TO/mark>go go/VB/xcomp",
    ],
    "modifier would dangle": [
        f"At/IN/case>college college/NN/obl {KIM} hired/VBD/root Lee/NNP/obj",
        "With/IN/case>grin her/PRP$/nmod:poss>grin grin/NN/obl she/PRP/nsubj hired/VBD/root Lee/NNP/obj",
        f"{KIM} eats/VBZ/root {FIGS} like/IN/case>me me/PRP/obl",
        f"In/IN/mark>leaving leaving/VBG/advcl {KIM} woke/VBD/root Lee/NNP/obj",
        f"Smiling/VBG/advcl , {KIM} ate/VBD/root {FIG}",
        f"As/IN/case>child a/DT/det>child child/NN/obl {KIM} ate/VBD/root {FIG}",
    ],
    "object cannot be a subject": [f"{KIM} enjoys/VBZ/root hiking/VBG/obj"],
    "punctuation in the way": [f"{KIM} “ ate/VBD/root ” {FIG}"],
    "headline or run-on text": [
        f"Lee/NNP/vocative I/PRP/nsubj ate/VBD/root {FIG}",
        "BIRDS/NNS/nsubj EAT/VBP/root FIGS/NNS/obj in/IN/case>park park/NN/obl",
        "Birds/NNS/nsubj Eat/VBP/root Figs/NNS/obj",
        f"{KIM} ate/VBD/root {FIG} Lee/NNP/nsubj>left left/VBD/parataxis",
    ],
    "reflexive": [
        f"{KIM} hurt/VBD/root herself/PRP/obj",
        "We/PRP/nsubj saw/VBD/root each/DT/det>other other/JJ/obj",
        f"I/PRP/nsubj grew/VBD/root {FIG} myself/PRP/obl:npmod",
    ],
    "idiom or light verb": [
        f"ways/NNS/root that/WDT/obj {KIM} *found/VBD/acl:relcl>ways",
        "I/PRP/nsubj thank/VBP/root Lee/NNP/obj",
        "Talks/NNS/nsubj took/VBD/root place/NN/obj",
        "They/PRP/nsubj did/VBD/root their/PRP$/nmod:poss>best best/JJS/obj",
    ],
    "measure phrase": [
        "Figs/NNS/nsubj represent/VBP/root 5/CD/nummod>% %/NN/obj",
        "Talks/NNS/nsubj took/VBD/root two/CD/nummod>hours hours/NNS/obj",
    ],
    "subject cannot be an agent": ["It/PRP/nsubj poured/VBD/root rain/NN/obj"],
    "bound pronoun": [
        f"{KIM} ate/VBD/root {FIG} she/PRP/nsubj>grew grew/VBD/acl:relcl>fig",
        f"I/PRP/nsubj took/VBD/root {FIG} with/IN/case>me me/PRP/obl",
        f"{KIM} sold/VBD/root her/PRP$/nmod:poss>car car/NN/obj",
        "I/PRP/nsubj raised/VBD/root my/PRP$/nmod:poss>hand hand/NN/obj",
    ],
    "floating quantifier": [f"They/PRP/nsubj all/DT/advmod ate/VBD/root {FIGS}"],
    "scope would change": [
        "Birds/NNS/nsubj eat/VBP/root figs/NNS/obj",
        f"{KIM} only/RB/advmod ate/VBD/root {FIG}",
        f"{KIM} ate/VBD/root {FIG} too/RB/advmod",
        f"{KIM} did/VBD/aux not/RB/advmod eat/VB/root any/DT/det>figs figs/NNS/obj",
        f"Nobody/NN/nsubj ever/RB/advmod ate/VBD/root {FIG}",
        "Everyone/NN/nsubj ate/VBD/root a/DT/det>fig fig/NN/obj",
    ],
    "no finite verb": [f"with/IN/mark {KIM} eating/VBG/root {FIG}"],
    "auxiliaries have no passive": [
        f"{KIM} has/VBZ/aux been/VBN/aux eating/VBG/root {FIG}",
        f"You/PRP/nsubj 'd/VBD/aux better/RBR/advmod cut/VB/root {FIG}",
    ],
    "number of the object unclear": [
        f"plums/NNS/root and/CC/cc>fig a/DT/det>fig fig/NN/conj>plums that/WDT/obj {KIM} *ate/VBD/acl:relcl>plums",
        f"{KIM} ate/VBD/root mine/PRP/obj",
    ],
    "shared object": [f"I/PRP/nsubj>bought bought/VBD/root and/CC/cc {KIM} *ate/VBD/conj>bought {FIG}"],
    "second by-phrase": [f"{KIM} woke/VBD/root Lee/NNP/obj by/IN/mark>singing singing/VBG/advcl"],
    "pronoun would change its referent": [
        "Dogs/NNS/nsubj chased/VBD/root cats/NNS/obj and/CC/cc>fell they/PRP/nsubj>fell fell/VBD/conj",
        "Spain/NNP/nsubj taxed/VBD/root wine/NN/obj and/CC/cc>grew it/PRP/nsubj>grew grew/VBD/conj",
    ],
    "tense unclear": [f"They/PRP/nsubj cut/VBP/root {FIG}"],
}
