title: Vietnamese and Tamil named entity recognition
description: >
  `all` runs on the embedded sample, with no corpus and no network. The other workflows read real
  corpora from the data folder: `spacy project run vietnamese . --vars.data FOLDER`.

vars:
  data: data
  gpu_id: -1
  # A file of Grave's fastText vectors, for the last row of the Vietnamese paper's Table 2.
  grave_vectors: none
  # What `package` packages, and the name that it gets after its language's code.
  pipeline: training/sample_vi/model-best
  name: ner
  # One thread makes the paper's tables repeat exactly.
  ta_vectors: --lang ta --epochs 15 --min-count 2 --threads 1 --exclude corpus/tweets/dev.spacy --exclude corpus/tweets/test.spacy

directories: [corpus, metrics, packages, training, vectors]

assets:
  - dest: ${vars.data}/vi/vlsp2016/NER2016-TrainingData-3-3-2017-txt.zip
    description: "VLSP 2016 NER training data, for research: ask at https://vlsp.org.vn/resources"
  - dest: ${vars.data}/vi/vlsp2016/NER2016-TestData-16-9-2016.zip
    description: "VLSP 2016 NER test data, for research: ask at https://vlsp.org.vn/resources"
  - dest: ${vars.data}/vi/vlsp2018/train-dev.tar.xz
    description: >-
      VLSP 2018 NER articles, in folders whose names hold -train and -dev, for research:
      ask at https://vlsp.org.vn/resources
  - dest: ${vars.data}/vi/vectors/kyubyong.vec.gz
    description: >-
      Kyubyong Park's Vietnamese word2vec vectors, in word2vec's text format:
      https://github.com/Kyubyong/wordvectors
  - dest: ${vars.data}/vi/text/news.txt.xz
    description: >-
      Vietnamese news, a paragraph a line. Ours is 10M words of
      https://github.com/ThanhChinhBK/vietnews
  - dest: ${vars.data}/vi/text/wikipedia.txt.xz
    description: >-
      Vietnamese Wikipedia (CC BY-SA), a paragraph a line. Ours is 14M syllables of
      https://github.com/undertheseanlp/corpus.viwiki
  - dest: ${vars.data}/ta/tweets/train_raw.txt
    description: &fire >-
      Tamil tweets in the FIRE 2015 layout (docs/formats.md). The FIRE corpus comes from its
      organisers, at http://fire.irsi.res.in
  - {dest: "${vars.data}/ta/tweets/train_annotations.txt", description: *fire}
  - {dest: "${vars.data}/ta/tweets/dev_raw.txt", description: *fire}
  - {dest: "${vars.data}/ta/tweets/dev_annotations.txt", description: *fire}
  - {dest: "${vars.data}/ta/tweets/test_raw.txt", description: *fire}
  - {dest: "${vars.data}/ta/tweets/test_annotations.txt", description: *fire}
  - dest: ${vars.data}/ta/text/social.txt.xz
    description: Any Tamil social media text that you may use, a post a line. Ours has 573k words.
  - dest: ${vars.data}/ta/text/news.txt.xz
    description: Any Tamil news that you may use, a sentence a line. Ours has 239k words.
  - dest: ${vars.data}/ta/text/open.txt.xz
    description: >-
      Openly licensed Tamil text, a sentence a line. Ours is 112k words of encyclopaedic text and
      of NTREX-128 (CC BY-SA 4.0): https://github.com/MicrosoftTranslator/NTREX
  - dest: ${vars.data}/ta/multiner/nerannotateddatasets.zip
    url: https://raw.githubusercontent.com/suralk/multiNER/397d93aaa195f0fc2eb007952ad9f1e9d2b6a22d/nerannotateddatasets.zip
    checksum: 1204c953c0c4441b432dc2bde3c08597
    description: multiNER (Ranathunga et al. 2025, University of Moratuwa), CC0.
  - dest: ${vars.data}/vi/phoner/train_syllable.conll
    url: https://raw.githubusercontent.com/VinAIResearch/PhoNER_COVID19/9af190aa76adcfad0a2d14fab9bcab2b252c9c2e/data/syllable/train_syllable.conll
    checksum: 5fb88c79b04e0c2e2fb5f06f36072319
    extra: true
    description: &phoner >-
      PhoNER_COVID19 (VinAI) is for research and education only, and may not be redistributed.
  - dest: ${vars.data}/vi/phoner/dev_syllable.conll
    url: https://raw.githubusercontent.com/VinAIResearch/PhoNER_COVID19/9af190aa76adcfad0a2d14fab9bcab2b252c9c2e/data/syllable/dev_syllable.conll
    checksum: 89842015fd51ea73d0579c19de1905c3
    extra: true
    description: *phoner
  - dest: ${vars.data}/vi/phoner/test_syllable.conll
    url: https://raw.githubusercontent.com/VinAIResearch/PhoNER_COVID19/9af190aa76adcfad0a2d14fab9bcab2b252c9c2e/data/syllable/test_syllable.conll
    checksum: 25ef39a37771653a87dbc3a8aa2afaa0
    extra: true
    description: *phoner

workflows:
  all: [convert-samples, sample-vi, sample-ta]
  vietnamese:
    [check-vlsp2016, convert-vlsp2016, train-vi-paper, report-vi-paper, check-vi-text, vi-vectors,
     train-vi, report-vi]
  table2: [check-vlsp2016, convert-vlsp2016, train-vi-paper, report-table2]
  tamil:
    [check-tweets, convert-tweets, ta-paper-vectors, train-ta-paper, report-ta-paper, ta-vectors,
     train-ta, report-ta]
  multiner: [check-multiner, convert-multiner, train-multiner, report-multiner]
  phoner: [check-phoner, convert-phoner, train-phoner, report-phoner]
  vlsp2018: [check-vlsp2018, convert-vlsp2018, check-vi-text, train-vlsp2018, report-vlsp2018]
  transformer-vi: [check-vlsp2016, convert-vlsp2016, train-transformer-vi, report-transformer-vi]
  transformer-ta: [check-tweets, convert-tweets, train-transformer-ta, report-transformer-ta]
  distill:
    [check-vlsp2016, check-vi-text, convert-vlsp2016, vi-vectors, train-transformer-vi, distill-vi,
     report-distilled]
  distill-tamil:
    [check-tweets, convert-tweets, ta-vectors, train-transformer-ta, distill-ta, report-distilled-ta]
  ready: [check-open-data, ready-vi-teacher, ready-vi, convert-multiner, ready-ta]

commands:
  - name: convert-samples
    help: The embedded, model-labelled samples to DocBins.
    script:
      - python -m spacy_vn_ta convert assets/vi corpus/sample_vi --lang vi --format vlsp2016 --split 86/7/7
      - python -m spacy_vn_ta convert assets/ta/raw.txt corpus/sample_ta --lang ta --format fire --annotations assets/ta/annotations.txt --split 86/7/7
    deps: [assets/vi, assets/ta]
    outputs: [corpus/sample_vi, corpus/sample_ta]

  - name: sample-vi
    help: Train briefly on the Vietnamese sample and report errors. The scores are smoke figures.
    script:
      - python -m spacy train configs/vi.cfg --paths.train corpus/sample_vi/train.spacy --paths.dev corpus/sample_vi/dev.spacy --training.max_steps 500 --training.eval_frequency 250 -o training/sample_vi --gpu-id ${vars.gpu_id}
      - python -m spacy_vn_ta errors corpus/sample_vi/test.spacy --lang vi --model training/sample_vi/model-best --train corpus/sample_vi/train.spacy --json metrics/sample_vi_errors.json --html metrics/sample_vi_errors.html --gpu-id ${vars.gpu_id}

  - name: sample-ta
    help: Train vectors and the paper's SVM on the Tamil sample. The scores are smoke figures.
    script:
      - python -m spacy_vn_ta vectors corpus/sample_ta/train.spacy --lang ta --subwords --buckets 20000 --epochs 20 --min-count 1 --output vectors/sample_ta
      - python -m spacy train configs/ta_paper.cfg --paths.train corpus/sample_ta/train.spacy --paths.dev corpus/sample_ta/dev.spacy --paths.vectors vectors/sample_ta -o training/sample_ta --gpu-id ${vars.gpu_id}
      - python -m spacy_vn_ta errors corpus/sample_ta/test.spacy --lang ta --model training/sample_ta/model-best --train corpus/sample_ta/train.spacy --json metrics/sample_ta_errors.json --html metrics/sample_ta_errors.html --gpu-id ${vars.gpu_id}

  - name: check-vlsp2016
    help: Check that VLSP 2016 and the paper's vectors are there.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" vi/vlsp2016 vi/vectors

  - name: convert-vlsp2016
    help: VLSP 2016 to DocBins, with the paper's split.
    script:
      - python -m spacy_vn_ta convert "${vars.data}/vi/vlsp2016/NER2016-TrainingData-3-3-2017-txt.zip" corpus/vlsp2016 --lang vi --split vlsp2016
      - python -m spacy_vn_ta convert "${vars.data}/vi/vlsp2016/NER2016-TestData-16-9-2016.zip" corpus/vlsp2016/test.spacy --lang vi
    deps: ["${vars.data}/vi/vlsp2016"]
    outputs: [corpus/vlsp2016]

  - name: train-vi-paper
    help: Train the Vietnamese paper's BLSTM-CNN-CRF.
    script:
      - python -m spacy train configs/vi_paper.cfg --paths.train corpus/vlsp2016/train.spacy --paths.dev corpus/vlsp2016/dev.spacy --paths.vectors "${vars.data}/vi/vectors/kyubyong.vec.gz" -o training/vi_paper --gpu-id ${vars.gpu_id}
    deps: [configs/vi_paper.cfg, corpus/vlsp2016, "${vars.data}/vi/vectors/kyubyong.vec.gz"]
    outputs: [training/vi_paper/model-best]

  - name: report-vi-paper
    help: Score it on raw text, then print the paper's error tables on gold words.
    script:
      - python -m spacy evaluate training/vi_paper/model-best corpus/vlsp2016/test.spacy --output metrics/vi_paper.json --gpu-id ${vars.gpu_id}
      - python -m spacy_vn_ta errors corpus/vlsp2016/test.spacy --lang vi --model training/vi_paper/model-best --gold-tokens --train corpus/vlsp2016/train.spacy --json metrics/vi_paper_errors.json --html metrics/vi_paper_errors.html --gpu-id ${vars.gpu_id}

  - name: report-table2
    help: "The Vietnamese paper's Table 2: both models, with and without vectors."
    script:
      - python benchmarks/paper_table2.py "${vars.data}/vi/vectors/kyubyong.vec.gz" "${vars.grave_vectors}" --gpu-id ${vars.gpu_id}

  - name: check-vi-text
    help: Check that the unlabelled Vietnamese text is there.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" vi/text

  - name: vi-vectors
    help: Train vectors for syllables and their pairs.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/vi/text/news.txt.xz" "${vars.data}/vi/text/wikipedia.txt.xz" --lang vi --epochs 4 --max-words 50000 --pairs 100000 --capitalisation --unaccented 0.15 --exclude corpus/vlsp2016/dev.spacy --exclude corpus/vlsp2016/test.spacy --output vectors/vi
    deps: ["${vars.data}/vi/text", corpus/vlsp2016]
    outputs: [vectors/vi]

  - name: train-vi
    help: Train the recommended Vietnamese pipeline.
    script:
      - python -m spacy train configs/vi.cfg --paths.train corpus/vlsp2016/train.spacy --paths.dev corpus/vlsp2016/dev.spacy --paths.vectors vectors/vi -o training/vi --gpu-id ${vars.gpu_id}
    deps: [configs/vi.cfg, corpus/vlsp2016, vectors/vi]
    outputs: [training/vi/model-best]

  - name: report-vi
    help: Report its errors on raw text.
    script:
      - python -m spacy_vn_ta errors corpus/vlsp2016/test.spacy --lang vi --model training/vi/model-best --train corpus/vlsp2016/train.spacy --robustness --json metrics/vi_errors.json --html metrics/vi_errors.html --gpu-id ${vars.gpu_id}

  - name: train-transformer-vi
    help: Fine-tune XLM-R on VLSP 2016.
    script:
      - python -m spacy train configs/transformer.cfg --paths.train corpus/vlsp2016/train.spacy --paths.dev corpus/vlsp2016/dev.spacy -o training/transformer_vi --gpu-id ${vars.gpu_id}
    deps: [configs/transformer.cfg, corpus/vlsp2016]
    outputs: [training/transformer_vi/model-best]

  - name: report-transformer-vi
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/vlsp2016/test.spacy --lang vi --model training/transformer_vi/model-best --json metrics/transformer_vi_errors.json --html metrics/transformer_vi_errors.html --gpu-id ${vars.gpu_id}

  - name: distill-vi
    help: Teach the small model with the transformer's labels on news.
    script:
      - python -m spacy_vn_ta distill training/transformer_vi/model-best "${vars.data}/vi/text/news.txt.xz" --lang vi --train corpus/vlsp2016/train.spacy --dev corpus/vlsp2016/dev.spacy --exclude corpus/vlsp2016/test.spacy --vectors vectors/vi --words 3000000 --output training/vi_distilled --gpu-id ${vars.gpu_id}
    deps: [configs/vi.cfg, training/transformer_vi/model-best, vectors/vi]
    outputs: [training/vi_distilled/model-best]

  - name: report-distilled
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/vlsp2016/test.spacy --lang vi --model training/vi_distilled/model-best --train corpus/vlsp2016/train.spacy --robustness --json metrics/vi_distilled_errors.json --html metrics/vi_distilled_errors.html --gpu-id ${vars.gpu_id}

  - name: check-vlsp2018
    help: Check that VLSP 2018 is there.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" vi/vlsp2018

  - name: convert-vlsp2018
    help: VLSP 2018 to DocBins. Its dev articles are our test set; a tenth of train is our dev set.
    script:
      - python -m spacy_vn_ta convert "${vars.data}/vi/vlsp2018/train-dev.tar.xz" corpus/vlsp2018 --lang vi --members "*-train*" --rename PERSON=PER,LOCATION=LOC,ORGANIZATION=ORG,MISCELLANEOUS=MISC --split 90/10
      - python -m spacy_vn_ta convert "${vars.data}/vi/vlsp2018/train-dev.tar.xz" corpus/vlsp2018/test.spacy --lang vi --members "*-dev*" --rename PERSON=PER,LOCATION=LOC,ORGANIZATION=ORG,MISCELLANEOUS=MISC
    deps: ["${vars.data}/vi/vlsp2018"]
    outputs: [corpus/vlsp2018]

  - name: train-vlsp2018
    help: Train vectors and the recommended pipeline for VLSP 2018.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/vi/text/news.txt.xz" --lang vi --epochs 3 --max-words 50000 --pairs 100000 --capitalisation --unaccented 0.15 --exclude corpus/vlsp2018/dev.spacy --exclude corpus/vlsp2018/test.spacy --output vectors/vlsp2018
      - python -m spacy train configs/vi.cfg --paths.train corpus/vlsp2018/train.spacy --paths.dev corpus/vlsp2018/dev.spacy --paths.vectors vectors/vlsp2018 -o training/vlsp2018 --gpu-id ${vars.gpu_id}
    deps: [configs/vi.cfg, corpus/vlsp2018, "${vars.data}/vi/text"]
    outputs: [training/vlsp2018/model-best]

  - name: report-vlsp2018
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/vlsp2018/test.spacy --lang vi --model training/vlsp2018/model-best --train corpus/vlsp2018/train.spacy --json metrics/vlsp2018_errors.json --html metrics/vlsp2018_errors.html --gpu-id ${vars.gpu_id}

  - name: check-phoner
    help: Check that PhoNER is there and whole.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" vi/phoner

  - name: convert-phoner
    help: PhoNER to DocBins.
    script:
      - python -m spacy_vn_ta convert "${vars.data}/vi/phoner/train_syllable.conll" corpus/phoner/train.spacy --lang vi --format conll
      - python -m spacy_vn_ta convert "${vars.data}/vi/phoner/dev_syllable.conll" corpus/phoner/dev.spacy --lang vi --format conll
      - python -m spacy_vn_ta convert "${vars.data}/vi/phoner/test_syllable.conll" corpus/phoner/test.spacy --lang vi --format conll
    deps: ["${vars.data}/vi/phoner"]
    outputs: [corpus/phoner]

  - name: train-phoner
    help: Train the recommended pipeline on PhoNER, without vectors.
    script:
      - python -m spacy train configs/vi.cfg --paths.train corpus/phoner/train.spacy --paths.dev corpus/phoner/dev.spacy -o training/phoner --gpu-id ${vars.gpu_id}
    deps: [configs/vi.cfg, corpus/phoner]
    outputs: [training/phoner/model-best]

  - name: report-phoner
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/phoner/test.spacy --lang vi --model training/phoner/model-best --train corpus/phoner/train.spacy --json metrics/phoner_errors.json --html metrics/phoner_errors.html --gpu-id ${vars.gpu_id}

  - name: check-tweets
    help: Check that the tweets and the unlabelled Tamil text are there.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" ta/tweets ta/text

  - name: convert-tweets
    help: Tweets in the FIRE layout to DocBins.
    script:
      - python -m spacy_vn_ta convert "${vars.data}/ta/tweets/train_raw.txt" corpus/tweets/train.spacy --lang ta --annotations "${vars.data}/ta/tweets/train_annotations.txt"
      - python -m spacy_vn_ta convert "${vars.data}/ta/tweets/dev_raw.txt" corpus/tweets/dev.spacy --lang ta --annotations "${vars.data}/ta/tweets/dev_annotations.txt"
      - python -m spacy_vn_ta convert "${vars.data}/ta/tweets/test_raw.txt" corpus/tweets/test.spacy --lang ta --annotations "${vars.data}/ta/tweets/test_annotations.txt"
    deps: ["${vars.data}/ta/tweets"]
    outputs: [corpus/tweets]

  - name: ta-paper-vectors
    help: Train the Tamil paper's three kinds of vector, and fastText.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/tweets/train.spacy ${vars.ta_vectors} --method structured-skipgram --output vectors/ta_structured-skipgram
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/tweets/train.spacy ${vars.ta_vectors} --method glove --output vectors/ta_glove
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/tweets/train.spacy ${vars.ta_vectors} --method joint --output vectors/ta_joint
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/tweets/train.spacy ${vars.ta_vectors} --method fasttext --output vectors/ta_fasttext
    deps: ["${vars.data}/ta/text", corpus/tweets]
    outputs: [vectors/ta_structured-skipgram, vectors/ta_glove, vectors/ta_joint, vectors/ta_fasttext]

  - name: train-ta-paper
    help: Fit the Tamil paper's trigram SVM on joint vectors, and its variant on fastText.
    script:
      - python -m spacy train configs/ta_paper.cfg --paths.train corpus/tweets/train.spacy --paths.dev corpus/tweets/dev.spacy --paths.vectors vectors/ta_joint -o training/ta_paper --gpu-id ${vars.gpu_id}
      - python -m spacy train configs/ta_paper.cfg --paths.train corpus/tweets/train.spacy --paths.dev corpus/tweets/dev.spacy --paths.vectors vectors/ta_fasttext -o training/ta_paper_fasttext --gpu-id ${vars.gpu_id}
    deps: [configs/ta_paper.cfg, corpus/tweets, vectors/ta_joint, vectors/ta_fasttext]
    outputs: [training/ta_paper/model-best, training/ta_paper_fasttext/model-best]

  - name: report-ta-paper
    help: Score both, and print the paper's tables and confusion matrices.
    script:
      - python -m spacy evaluate training/ta_paper/model-best corpus/tweets/test.spacy --output metrics/ta_paper.json --gpu-id ${vars.gpu_id}
      - python -m spacy evaluate training/ta_paper_fasttext/model-best corpus/tweets/test.spacy --output metrics/ta_paper_fasttext.json --gpu-id ${vars.gpu_id}
      - python -m spacy_vn_ta crossval corpus/tweets/train.spacy --lang ta --test corpus/tweets/test.spacy --vectors vectors/ta_structured-skipgram --vectors vectors/ta_glove --vectors vectors/ta_joint --window 0 --window 1 --labels 4 --json metrics/ta_paper_tables.json --picture metrics/ta_paper_confusion.png

  - name: ta-vectors
    help: Train structured skip-gram vectors with character n-grams.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/tweets/train.spacy --lang ta --subwords --epochs 20 --min-count 2 --exclude corpus/tweets/dev.spacy --exclude corpus/tweets/test.spacy --output vectors/ta
    deps: ["${vars.data}/ta/text", corpus/tweets]
    outputs: [vectors/ta]

  - name: train-ta
    help: Train the recommended Tamil pipeline.
    script:
      - python -m spacy train configs/ta.cfg --paths.train corpus/tweets/train.spacy --paths.dev corpus/tweets/dev.spacy --paths.vectors vectors/ta -o training/ta --gpu-id ${vars.gpu_id}
    deps: [configs/ta.cfg, corpus/tweets, vectors/ta]
    outputs: [training/ta/model-best]

  - name: report-ta
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/tweets/test.spacy --lang ta --model training/ta/model-best --train corpus/tweets/train.spacy --json metrics/ta_errors.json --html metrics/ta_errors.html --gpu-id ${vars.gpu_id}

  - name: train-transformer-ta
    help: Fine-tune XLM-R on the tweets.
    script:
      - python -m spacy train configs/transformer.cfg --nlp.lang ta --paths.train corpus/tweets/train.spacy --paths.dev corpus/tweets/dev.spacy --training.max_steps 600 --training.eval_frequency 200 --training.batcher.size 250 -o training/transformer_ta --gpu-id ${vars.gpu_id}
    deps: [configs/transformer.cfg, corpus/tweets]
    outputs: [training/transformer_ta/model-best]

  - name: report-transformer-ta
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/tweets/test.spacy --lang ta --model training/transformer_ta/model-best --json metrics/transformer_ta_errors.json --html metrics/transformer_ta_errors.html --gpu-id ${vars.gpu_id}

  - name: distill-ta
    help: Teach the small model with the transformer's labels on posts and news.
    script:
      - python -m spacy_vn_ta distill training/transformer_ta/model-best "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" --lang ta --train corpus/tweets/train.spacy --dev corpus/tweets/dev.spacy --exclude corpus/tweets/test.spacy --vectors vectors/ta --words 500000 --output training/ta_distilled --gpu-id ${vars.gpu_id}
    deps: [configs/ta.cfg, training/transformer_ta/model-best, vectors/ta]
    outputs: [training/ta_distilled/model-best]

  - name: report-distilled-ta
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/tweets/test.spacy --lang ta --model training/ta_distilled/model-best --train corpus/tweets/train.spacy --json metrics/ta_distilled_errors.json --html metrics/ta_distilled_errors.html --gpu-id ${vars.gpu_id}

  - name: check-multiner
    help: Check that multiNER is there and whole, with the unlabelled Tamil text.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" ta/multiner ta/text

  - name: convert-multiner
    help: multiNER's Tamil file to DocBins, split by a hash of each sentence.
    script:
      - python -m spacy_vn_ta convert "${vars.data}/ta/multiner/nerannotateddatasets.zip" corpus/multiner --lang ta --members Final_Tamil.txt --split hash
    deps: ["${vars.data}/ta/multiner/nerannotateddatasets.zip"]
    outputs: [corpus/multiner]

  - name: train-multiner
    help: Train vectors and the recommended pipeline for multiNER.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/social.txt.xz" "${vars.data}/ta/text/news.txt.xz" "${vars.data}/ta/text/open.txt.xz" corpus/multiner/train.spacy --lang ta --subwords --epochs 20 --min-count 2 --exclude corpus/multiner/dev.spacy --exclude corpus/multiner/test.spacy --output vectors/multiner
      - python -m spacy train configs/ta.cfg --paths.train corpus/multiner/train.spacy --paths.dev corpus/multiner/dev.spacy --paths.vectors vectors/multiner -o training/multiner --gpu-id ${vars.gpu_id}
    deps: [configs/ta.cfg, corpus/multiner, "${vars.data}/ta/text"]
    outputs: [training/multiner/model-best]

  - name: report-multiner
    help: Report its errors.
    script:
      - python -m spacy_vn_ta errors corpus/multiner/test.spacy --lang ta --model training/multiner/model-best --train corpus/multiner/train.spacy --json metrics/multiner_errors.json --html metrics/multiner_errors.html --gpu-id ${vars.gpu_id}

  - name: check-open-data
    help: Check that the openly licensed data behind the ready pipelines is there.
    script:
      - python -m spacy_vn_ta check-assets --data "${vars.data}" vi/text/wikipedia ta/text/open ta/multiner

  - name: ready-vi-teacher
    help: Fine-tune XLM-R on the Vietnamese sample.
    script:
      - python -m spacy_vn_ta convert assets/vi corpus/ready_vi --lang vi --format vlsp2016 --keep PER,LOC,ORG --split 95/5
      - python -m spacy train configs/transformer.cfg --paths.train corpus/ready_vi/train.spacy --paths.dev corpus/ready_vi/dev.spacy --training.max_steps 500 --training.eval_frequency 250 --training.batcher.size 350 -o training/ready_vi_teacher --gpu-id ${vars.gpu_id}
    deps: [assets/vi, configs/transformer.cfg]
    outputs: [training/ready_vi_teacher/model-best]

  - name: ready-vi
    help: Distil it on Wikipedia into the ready Vietnamese pipeline.
    script:
      - python -m spacy_vn_ta vectors "${vars.data}/vi/text/wikipedia.txt.xz" corpus/ready_vi/train.spacy --lang vi --dimension 64 --epochs 5 --max-words 24000 --pairs 36000 --capitalisation --unaccented 0.1 --output vectors/ready_vi
      - python -m spacy_vn_ta distill training/ready_vi_teacher/model-best "${vars.data}/vi/text/wikipedia.txt.xz" --lang vi --train corpus/ready_vi/train.spacy --dev corpus/ready_vi/dev.spacy --vectors vectors/ready_vi --words 700000 --steps 7000 --gold-steps 400 --output training/ready_vi --gpu-id ${vars.gpu_id} --components.crf_ner.model.max_words 10000 --components.crf_ner.model.word_width 32
      - python -m spacy_vn_ta ship training/ready_vi/model-best assets/ready/vi.json spacy_vn_ta/ready/vi

  - name: ready-ta
    help: Train the ready Tamil pipeline on the sample and multiNER.
    script:
      - python -m spacy_vn_ta convert assets/ta/raw.txt corpus/ready_ta --lang ta --annotations assets/ta/annotations.txt --rename PERSON=PER,LOCATION=LOC,ORGANIZATION=ORG --keep PER,LOC,ORG --split 95/5
      - python -m spacy_vn_ta convert corpus/ready_ta/train.spacy corpus/multiner/train.spacy corpus/ready_ta/with_multiner.spacy --lang ta --keep PER,LOC,ORG
      - python -m spacy_vn_ta vectors "${vars.data}/ta/text/open.txt.xz" corpus/ready_ta/with_multiner.spacy --lang ta --subwords --dimension 64 --buckets 40000 --max-words 20000 --epochs 30 --min-count 2 --output vectors/ready_ta
      - python -m spacy train configs/ta.cfg --paths.train corpus/ready_ta/with_multiner.spacy --paths.dev corpus/ready_ta/dev.spacy --paths.vectors vectors/ready_ta --components.crf_ner.threshold 0.5 --components.crf_ner.model.max_words 10000 --components.crf_ner.model.word_width 32 -o training/ready_ta --gpu-id ${vars.gpu_id}
      - python -m spacy_vn_ta ship training/ready_ta/model-best assets/ready/ta.json spacy_vn_ta/ready/ta

  - name: package
    help: Make the pipeline at `vars.pipeline` a wheel, which `spacy.load("LANG_NAME")` then finds.
    script:
      - python -m spacy package "${vars.pipeline}" packages --name ${vars.name} --build wheel --force
