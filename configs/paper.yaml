# An overlay: the proto-role paper's data and its authors' three-class head.
#   sprl fit --config roberta.yaml --config paper.yaml
# Add --data.decomp.treebank FOLDER to train on V1 as well, as the paper does.
model:
  classes: 3
data:
  decomp:
    v2: original
    bulkfiltered: true
    v1_split: official
