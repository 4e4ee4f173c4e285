V3: {title: DeepSeek-V3 Technical Report, url: "https://arxiv.org/abs/2412.19437"}
