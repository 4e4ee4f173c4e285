title: Do DeepSeek-V3's claims hold?
introduction: DeepSeek says that it trained a very large model for very little. We work that out from its published layout.
scenario: deepseek-v3-run
