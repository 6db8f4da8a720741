# Every model that Cineloom can use. The build embeds this file; docs/models.md describes it.
#
#   name, role   what --model takes, and the field of Toolkit that it fills
#   file         its name in the cache or in a folder
#   hub          where it is fetched from; without this it must come from a folder
#   sha256       without this, as for a local export, the file is known by its name alone
#   own_copies   a folder's file of that name may be a local conversion with another checksum
#   companion    a second file, with the same four fields: file, hub, sha256, size
#   use          pre-processing and threshold: the fields of Model in src/schema/toolkit.proto

- name: silero-v5
  role: voice_activity
  licence: MIT
  file: silero_vad_v5.onnx
  hub: {repo: onnx-community/silero-vad, revision: e71cae966052b992a7eca6b17738916ce0eca4ec, file: onnx/model.onnx}
  sha256: a4a068cd6cf1ea8355b84327595838ca748ec29a25bc91fc82e6c299ccdc5808
  size: 2243022
  use: {threshold: 0.5}

- name: silero-v6
  role: voice_activity
  licence: MIT
  file: silero_vad.onnx
  sha256: 1a153a22f4509e292a94e67d6f9b85e8deb25b4988682b7e174c65279d8788e3
  use: {threshold: 0.5}

- name: wespeaker-resnet34
  role: voiceprint
  licence: CC-BY-4.0
  file: voxceleb_resnet34_LM.onnx
  hub: {repo: Wespeaker/wespeaker-voxceleb-resnet34-LM, revision: f0c48c298fd835726c27956a5d617bad7115627e, file: voxceleb_resnet34_LM.onnx}
  sha256: 7bb2f06e9df17cdf1ef14ee8a15ab08ed28e8d0ef5054ee135741560df2ec068
  size: 26530309
  use: {dimensions: 256, threshold: 0.45}

- name: campplus
  role: voiceprint
  licence: Apache-2.0
  file: campplus.onnx
  use: {dimensions: 192, threshold: 0.45}

- name: whisper-tiny
  role: speech_to_text
  licence: MIT
  file: ggml-tiny.bin
  hub: {repo: ggerganov/whisper.cpp, revision: 5359861c739e955e79d9a303bcbc70fb988958b1, file: ggml-tiny.bin}
  sha256: be07e048e1e599ad46341c8d2a135645097a538221678b7acdd1b1919c6e1b21
  size: 77691713
  own_copies: true

- name: whisper-base
  role: speech_to_text
  licence: MIT
  file: ggml-base.bin
  hub: {repo: ggerganov/whisper.cpp, revision: 5359861c739e955e79d9a303bcbc70fb988958b1, file: ggml-base.bin}
  sha256: 60ed5bc3dd14eea856493d334349b405782ddcaf0028d4b5df4088345fba2efe
  size: 147951465
  own_copies: true

- name: whisper-small
  role: speech_to_text
  licence: MIT
  file: ggml-small.bin
  hub: {repo: ggerganov/whisper.cpp, revision: 5359861c739e955e79d9a303bcbc70fb988958b1, file: ggml-small.bin}
  sha256: 1be3a9b2063867b937e64e2ec7483364a79917e157fa98c5d94b5c1fffea987b
  size: 487601967
  own_copies: true

- name: whisper-large-v3-turbo
  role: speech_to_text
  licence: MIT
  file: ggml-large-v3-turbo-q5_0.bin
  hub: {repo: ggerganov/whisper.cpp, revision: 5359861c739e955e79d9a303bcbc70fb988958b1, file: ggml-large-v3-turbo-q5_0.bin}
  sha256: 394221709cd5ad1f40c46e6031ca61bce88931e6e088c188294c6d5a55ffa7e2
  size: 574041195
  own_copies: true

- name: yunet-2023mar
  role: face_detection
  licence: MIT
  file: face_detection_yunet_2023mar.onnx
  hub: {repo: opencv/face_detection_yunet, revision: 3cc26e7f1014a5ee5d74a42acee58bafc9d0a310, file: face_detection_yunet_2023mar.onnx}
  sha256: 8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4
  size: 232589
  use: {width: 640, height: 640, bgr: true, mean: &none [0, 0, 0], deviation: &unscaled [1, 1, 1], threshold: 0.6}

- name: yunet-n
  role: face_detection
  licence: Apache-2.0
  file: yunet_n_dynamic.onnx
  sha256: 104ee26c71d5c270ce79a6b3dced91c91013260d29a6bf18f9296c5b8c4c2b12
  use: {bgr: true, mean: *none, deviation: *unscaled, threshold: 0.6}

- name: sface
  role: face_recognition
  licence: Apache-2.0
  file: face_recognition_sface_2021dec.onnx
  hub: {repo: opencv/face_recognition_sface, revision: 3d7082438a6e4551e840c9b2bb60b71e8da4b524, file: face_recognition_sface_2021dec.onnx}
  sha256: 0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79
  size: 38696353
  use:
    {width: 112, height: 112, mean: *none, deviation: *unscaled, dimensions: 128, threshold: 0.363,
     landmarks: [38.2946, 51.6963, 73.5318, 51.5014, 56.0252, 71.7366, 41.5493, 92.3655, 70.7299, 92.2041]}

- name: retail-0095
  role: face_recognition
  licence: Apache-2.0
  file: face-reidentification-retail-0095.onnx
  sha256: 80551690be53bae9cc48302eda7cd0b2479d31606a090972c495a5e20877f043
  use:
    {width: 128, height: 128, bgr: true, mean: *none, deviation: *unscaled, dimensions: 256, threshold: 0.4,
     landmarks: [40.39, 59.08, 87.38, 59.08, 64.03, 81.98, 44.73, 105.56, 83.64, 105.56]}

- name: lr-asd-ava
  role: lip_activity
  licence: MIT
  file: lr_asd_ava.onnx
  sha256: 77c4f3675f76a07d1e65dbefb9ad0bbbf6a08f2f79ef6cf8ce37be6615508b29
  own_copies: true
  use: {width: 112, height: 112, mean: *none, deviation: *unscaled}

- name: lr-asd-talkset
  role: lip_activity
  licence: MIT
  file: lr_asd_talkset.onnx
  sha256: a89f4e26d242d9efb9ca6f13afe73934fef7a806498a16f40143fb34520d9a65
  own_copies: true
  use: {width: 112, height: 112, mean: *none, deviation: *unscaled}

# OpenCV's demo feeds it RGB, but it has the checksum of Megvii's own yolox_s.onnx, which takes BGR.
- name: yolox-s
  role: object_detection
  licence: Apache-2.0
  file: object_detection_yolox_2022nov.onnx
  hub: {repo: opencv/object_detection_yolox, revision: main, file: object_detection_yolox_2022nov.onnx}
  sha256: c5c2d13e59ae883e6af3b45daea64af4833a4951c92d116ec270d9ddbe998063
  size: 35858002
  use: {width: 640, height: 640, bgr: true, mean: *none, deviation: *unscaled, threshold: 0.5}

- name: yolox-nano
  role: object_detection
  licence: Apache-2.0
  file: yolox_nano.onnx
  sha256: 695e750a5d5754bb5a8d5325643b59282191a7e7a564e435a415fd3c578eab14
  use: {width: 416, height: 416, bgr: true, mean: *none, deviation: *unscaled, threshold: 0.4}

# No threshold is published for it, and this one has not been measured.
- name: youtu
  role: body_recognition
  licence: Apache-2.0
  file: person_reid_youtu_2021nov.onnx
  hub: {repo: opencv/person_reid_youtureid, revision: b7bb1eda63dd4035eb7fa48d13d31b818877fc1a, file: person_reid_youtu_2021nov.onnx}
  sha256: 0579683334d4b9440221606dcb461656dd0dc64143b18f48faedaced9b4f580d
  size: 106878407
  use:
    {width: 128, height: 256, dimensions: 768, threshold: 0.65,
     mean: &imagenet_mean [123.675, 116.28, 103.53], deviation: &imagenet_deviation [58.395, 57.12, 57.375]}

- name: retail-0277
  role: body_recognition
  licence: Apache-2.0
  file: person-reidentification-retail-0277.onnx
  sha256: 1a799af0b430c7fe703bbda41acf7e8663ee1c01bb26768ed9a3a87a3570b38e
  use: {width: 128, height: 256, bgr: true, mean: *none, deviation: *unscaled, dimensions: 256, threshold: 0.55}

- name: dinov2-small
  role: scenery
  licence: Apache-2.0
  file: dinov2-small.onnx
  hub: {repo: onnx-community/dinov2-small, revision: 8b1f705a3a7f6f062f6bdd21986c1583d3ef105d, file: onnx/model.onnx}
  sha256: f22797eabf810a75e41de68d378541ebea372122b25c4ce3ef25ff618250c20a
  size: 88532934
  use: &dinov2 {width: 224, height: 224, mean: *imagenet_mean, deviation: *imagenet_deviation, dimensions: 384, threshold: 0.5}

- name: dinov2-small-export
  role: scenery
  licence: Apache-2.0
  file: dinov2-small-export.onnx
  use: *dinov2

# BGR, yet with ImageNet's numbers in their RGB order: so it was trained.
- name: ppocr-v6-det
  role: text_detection
  licence: Apache-2.0
  file: PP-OCRv6_small_det.onnx
  hub: {repo: PaddlePaddle/PP-OCRv6_small_det_onnx, revision: 28fe5895c24fd108c19eb3e8479f4ab385fbfc62, file: inference.onnx}
  sha256: d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e
  size: 9880512
  use: &ppocr_det {bgr: true, mean: *imagenet_mean, deviation: *imagenet_deviation, threshold: 0.45}

- name: rapidocr-v6-det
  role: text_detection
  licence: Apache-2.0
  file: PP-OCRv6_det_small.onnx
  use: *ppocr_det

- name: ppocr-v6-rec
  role: text_recognition
  licence: Apache-2.0
  file: PP-OCRv6_small_rec.onnx
  hub: {repo: PaddlePaddle/PP-OCRv6_small_rec_onnx, revision: b8f84f0b80c529de40b4fbb3544b84fa7233a513, file: inference.onnx}
  sha256: 5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634
  size: 21159378
  companion:
    file: PP-OCRv6_small_rec.yml
    hub: {repo: PaddlePaddle/PP-OCRv6_small_rec_onnx, revision: b8f84f0b80c529de40b4fbb3544b84fa7233a513, file: inference.yml}
    sha256: ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1
    size: 150579
  use: &ppocr_rec {height: 48, bgr: true, mean: [127.5, 127.5, 127.5], deviation: [127.5, 127.5, 127.5], threshold: 0.5}

- name: rapidocr-v6-rec
  role: text_recognition
  licence: Apache-2.0
  file: PP-OCRv6_rec_small.onnx
  use: *ppocr_rec

- name: transnetv2
  role: shot_detection
  licence: MIT
  file: transnetv2.onnx
  hub: {repo: elya5/transnetv2, revision: e1cfcb717af91e41ffb84b5fd851505682c576ee, file: transnetv2.onnx}
  sha256: c4d54a682bace32f25136ef83ca2c9d403e8f8193775efeb995172a0d95a8e0c
  size: 31250929
  use: &transnet {width: 48, height: 27, mean: *none, deviation: *unscaled, threshold: 0.5}

- name: transnetv2-export
  role: shot_detection
  licence: MIT
  file: transnetv2-export.onnx
  use: *transnet

- name: minilm-l12
  role: text_embedding
  licence: Apache-2.0
  file: multilingual-minilm-l12.safetensors
  hub: {repo: &minilm_repo sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, revision: &minilm_revision e8f8c211226b894fcb81acc59f3b34ba3efd5f42, file: model.safetensors}
  sha256: eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b
  size: 470641600
  companion: &minilm_vocabulary
    file: multilingual-minilm.spm
    hub: {repo: *minilm_repo, revision: *minilm_revision, file: sentencepiece.bpe.model}
    sha256: &minilm_pieces cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865
    size: 5069051
  use: &minilm {dimensions: 384, tokens: 128}

- name: minilm
  role: text_embedding
  licence: Apache-2.0
  file: multilingual-minilm.onnx
  hub: {repo: *minilm_repo, revision: *minilm_revision, file: onnx/model_quint8_avx2.onnx}
  sha256: 98a01d88b7de996cdea58c32ca71208c09968d143798814b2ea09d3439dc334f
  size: 118453870
  companion: *minilm_vocabulary
  use: *minilm

- name: minilm-export
  role: text_embedding
  licence: Apache-2.0
  file: multilingual-minilm-export.onnx
  companion: {file: multilingual-minilm-export.spm, sha256: *minilm_pieces}
  use: *minilm

- name: nli-minilm
  role: entailment
  licence: Apache-2.0
  file: nli-minilm-l6.safetensors
  hub: {repo: &nli_repo cross-encoder/nli-MiniLM2-L6-H768, revision: &nli_revision b95119ce93d3e065de6214e38cd4a97b0f2f2c6d, file: model.safetensors}
  sha256: ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35
  size: 328499560
  companion:
    file: nli-minilm-tokenizer.json
    hub: {repo: *nli_repo, revision: *nli_revision, file: tokenizer.json}
    sha256: 82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6
    size: 1356048
  use: {dimensions: 768, tokens: 192}

- name: siglip2
  role: picture_embedding
  licence: Apache-2.0
  file: siglip2-base-vision.onnx
  hub: {repo: &siglip_repo onnx-community/siglip2-base-patch16-224-ONNX, revision: &siglip_revision ba1f3b0843f24bc5417d38e19c37b287d719b2f4, file: onnx/vision_model.onnx}
  sha256: c0573e3f4140c3a7c4e9cc5912bd6b26a033b46a6a8e8af26cbea262b163bcad
  size: 371807752
  use: &siglip {width: 224, height: 224, mean: [127.5, 127.5, 127.5], deviation: [127.5, 127.5, 127.5], dimensions: 768}

- name: siglip2-export
  role: picture_embedding
  licence: Apache-2.0
  file: siglip2-base-vision-export.onnx
  use: *siglip

- name: siglip2-text
  role: picture_query
  licence: Apache-2.0
  file: siglip2-base-text.onnx
  hub: {repo: *siglip_repo, revision: *siglip_revision, file: onnx/text_model.onnx}
  sha256: baf12d941beabafafb14f7b4adb38dc15be18681b964a84410ec53d9d65e6293
  size: 1129469657
  companion:
    file: siglip2-base-text.spm
    hub: {repo: *siglip_repo, revision: *siglip_revision, file: tokenizer.model}
    sha256: &siglip_pieces 61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2
    size: 4241003
  use: &siglip_text {dimensions: 768, tokens: 64}

- name: siglip2-text-export
  role: picture_query
  licence: Apache-2.0
  file: siglip2-base-text-export.onnx
  companion: {file: siglip2-base-text-export.spm, sha256: *siglip_pieces}
  use: *siglip_text

# The companion of a chat model is its projector, through which it sees.
- name: qwen3-vl-4b
  role: chat
  licence: Apache-2.0
  file: Qwen3VL-4B-Instruct-Q4_K_M.gguf
  hub: {repo: &qwen_repo Qwen/Qwen3-VL-4B-Instruct-GGUF, revision: &qwen_revision 1cd86afb9a95c410a6038ab3b40d8b578c892266, file: Qwen3VL-4B-Instruct-Q4_K_M.gguf}
  sha256: 66358cb18bb6b3b1b6675aa412c7a88ef01d228f481184d13668e5201c730a0a
  size: 2497281664
  companion:
    file: mmproj-Qwen3VL-4B-Instruct-Q8_0.gguf
    hub: {repo: *qwen_repo, revision: *qwen_revision, file: mmproj-Qwen3VL-4B-Instruct-Q8_0.gguf}
    sha256: 30ba2c7dd3127a4561b6cba9d13d0f711c91bdb38742e2f56d73c8cb596bd06d
    size: 453974304

- name: smolvlm-256m
  role: chat
  licence: Apache-2.0
  file: SmolVLM-256M-Instruct-Q8_0.gguf
  hub: {repo: &smol_repo ggml-org/SmolVLM-256M-Instruct-GGUF, revision: &smol_revision b9e4379657e1450d04d02eec8e345667265b0a00, file: SmolVLM-256M-Instruct-Q8_0.gguf}
  sha256: 2a31195d3769c0b0fd0a4906201666108834848db768af11de1d2cef7cd35e65
  size: 175054528
  companion:
    file: mmproj-SmolVLM-256M-Instruct-Q8_0.gguf
    hub: {repo: *smol_repo, revision: *smol_revision, file: mmproj-SmolVLM-256M-Instruct-Q8_0.gguf}
    sha256: 7e943f7c53f0382a6fc41b6ee0c2def63ba4fded9ab8ed039cc9e2ab905e0edd
    size: 103769856

- name: smolvlm-256m-export
  role: chat
  licence: Apache-2.0
  file: SmolVLM-256M-export.gguf
  companion: {file: mmproj-SmolVLM-256M-export.gguf}
